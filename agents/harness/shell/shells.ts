import type { BackgroundProcess } from '../../../shared/sandbox.ts';
import { Runner } from './runner.ts';

export interface Command {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  agentId: string;
  /** Ends the command, for as long as the caller is waiting for it. */
  signal: AbortSignal;
  /** Once this fires the caller waits no longer, and the command goes on as a background process. */
  detach?: AbortSignal;
  onOutput: (text: string) => void;
}

export interface CommandEnd {
  /** Null when it was stopped, or is still running. */
  exitCode: number | null;
  /** The process group that goes on in the background, if one does. */
  processId?: number;
}

export interface RunPlaces {
  workspace: string;
  home: string;
  scratch: string;
  copies: string;
  onChange: (processes: BackgroundProcess[]) => void;
}

/** A run's commands, and the processes that they leave running. */
export class Shells implements AsyncDisposable {
  readonly #all = new Set<Runner>();
  readonly #idle = new Set<Runner>();
  readonly #background = new Map<Runner, BackgroundProcess>();
  readonly #onChange: (processes: BackgroundProcess[]) => void;

  constructor({ onChange }: RunPlaces) {
    this.#onChange = onChange;
  }

  get processes(): BackgroundProcess[] {
    return [...this.#background.values()];
  }

  run({ command, cwd, env, agentId, signal, detach, onOutput }: Command): Promise<CommandEnd> {
    signal.throwIfAborted();
    const runner = this.#take(env);
    const { promise, resolve, reject } = Promise.withResolvers<CommandEnd>();
    const stop = (): void => void runner.stop();
    let processId: number | undefined;

    const leaveRunning = (exitCode: number | null): void => {
      if (processId === undefined || signal.aborted) return;
      this.#background.set(runner, { id: processId, agentId, command });
      this.#onChange(this.processes);
      resolve({ exitCode, processId });
    };
    const onDetach = (): void => leaveRunning(null);

    signal.addEventListener('abort', stop);
    detach?.addEventListener('abort', onDetach);
    runner.run(command, cwd, {
      onStart(group) {
        processId = group;
        if (detach?.aborted) onDetach();
      },
      onOutput(text) {
        try {
          onOutput(text);
        } catch (error) {
          stop();
          reject(error);
        }
      },
      onExit: (exitCode, lingering) => {
        if (lingering) return leaveRunning(exitCode);
        if (this.#background.has(runner) || signal.aborted) stop();
        else this.#idle.add(runner);
        this.#forget(runner);
        resolve({ exitCode });
      },
      onGone: (error) => (error ? reject(error) : resolve({ exitCode: null })),
    });
    return promise.finally(() => {
      signal.removeEventListener('abort', stop);
      detach?.removeEventListener('abort', onDetach);
    });
  }

  async forwardPort(port: number): Promise<number> {
    return port;
  }

  stopProcess(id: number): void {
    for (const [runner, running] of this.#background) if (running.id === id) void runner.stop();
  }

  /** Lets go of the runners that hold nothing. */
  rest(): void {
    for (const runner of this.#idle) void runner.stop();
    this.#idle.clear();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#all].map((runner) => runner.stop()));
  }

  #take(env: NodeJS.ProcessEnv): Runner {
    const [idle] = this.#idle;
    if (idle && this.#idle.delete(idle)) return idle;
    const runner = new Runner(env);
    this.#all.add(runner);
    void runner.gone.then(() => {
      this.#all.delete(runner);
      this.#idle.delete(runner);
      this.#forget(runner);
    });
    return runner;
  }

  #forget(runner: Runner): void {
    if (this.#background.delete(runner)) this.#onChange(this.processes);
  }
}
