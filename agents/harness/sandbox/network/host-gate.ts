import { messageOf } from '../../../../shared/problems.ts';
import type { Job } from '../../shell/job.ts';
import { ToolError } from '../../tool.ts';
import { commandLineOf } from '../proc.ts';
import { dialGuarded, isThisMachine } from './outside.ts';
import { Blocked, type Connection, type Destination } from './proxy.ts';

/** Decides which hosts a run's commands reach. Each host is asked about once, however many connections want it. */
export class HostGate {
  readonly #allowed = new Set<string>();
  /** Resolves to why the host was refused, or to nothing. */
  readonly #questions = new Map<string, Promise<string | undefined>>();

  async dial(destination: Destination, job: Job | undefined): Promise<Connection> {
    const { host } = destination;
    if (!job) throw new Blocked('No command is running.');
    try {
      const refusal = isThisMachine(host)
        ? "For a server on the user's machine, ask with `ports` and connect without the proxy."
        : await job.holdingUp(this.#refusal(host, job));
      if (refusal) throw new Blocked(`The sandbox blocked ${host}. ${refusal}`);
      return await dialGuarded(destination, job.caller.env);
    } catch (error) {
      if (error instanceof Blocked) job.note(error.message);
      else job.note(`${host} did not answer: ${messageOf(error)}`);
      throw error;
    }
  }

  /** At the end of a turn: the user may have changed their mind by the next. */
  forgetRefusals(): void {
    this.#questions.clear();
  }

  async #refusal(host: string, job: Job): Promise<string | undefined> {
    const { caller } = job;
    if (this.#allowed.has(host) || caller.isAllowed({ kind: 'host', host })) return undefined;
    const { isRegistry } = await import('./registries.ts');
    if (await isRegistry(host, job.processes().map(commandLineOf), caller)) {
      this.#allowed.add(host);
      return undefined;
    }
    const question = this.#questions.get(host) ?? this.#ask(host, job);
    if (!question) return 'The user can be asked only while a call waits on the process.';
    this.#questions.set(host, question);
    return question;
  }

  #ask(host: string, job: Job): Promise<string | undefined> | undefined {
    return job.authorize({ kind: 'host', host })?.then(
      () => void this.#allowed.add(host),
      (error: unknown) => {
        if (error instanceof ToolError && error.kind === 'refused') return `${error.message} ${error.advice}`;
        // The call ended before there was an answer.
        this.#questions.delete(host);
        return messageOf(error);
      },
    );
  }
}
