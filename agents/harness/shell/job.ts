import { EventEmitter, once } from 'node:events';
import type { Access } from '../../../shared/requests.ts';
import { BoundedOutput } from '../bounded-output.ts';
import { processesOf } from '../sandbox/proc.ts';
import type { Caller } from '../tool.ts';
import type { Runner } from './runner.ts';

const MOST_NOTES = 8;

export type Authorize = (access: Access) => Promise<void>;

/** What a command gets beyond the usual. The harness has approved it. */
export interface Needs {
  interactive?: boolean;
  unsandboxed?: boolean;
  ports?: number[];
  /** Real paths. */
  devices?: string[];
  /** The agent's private display: the variables that lead to it, and its socket and cookie. */
  display?: { variables: Record<string, string>; files: string[] };
}

export interface JobPlace {
  runner: Runner;
  confined: boolean;
  /** The `/proc` of its cell, if it is in one. */
  cellProc?: string;
}

/** One command, from its start until the last process that it left has ended. */
export class Job extends EventEmitter<{ output: []; change: [] }> {
  readonly command: string;
  readonly caller: Caller;
  readonly interactive: boolean;
  /** Whether it was let out of the sandbox, as opposed to there being none. */
  readonly unsandboxed: boolean;
  /** `lingering`: the command has ended, and something that it started has not. */
  state: 'running' | 'lingering' | 'ended' = 'running';
  /** Null until it ends by itself. */
  exitCode: number | null = null;
  error?: unknown;
  /** Given once it goes on in the background. */
  id?: number;
  /** The call that is waiting on it, through which the user can be asked. */
  attendant?: Authorize;
  readonly #place: JobPlace;
  readonly #variables: Record<string, string>;
  readonly #notes = new Set<string>();
  readonly #decisions = new Set<Promise<unknown>>();
  #unread: BoundedOutput;
  #asking: Promise<unknown> = Promise.resolve();
  #ids?: { group: number; shell: number };

  constructor(
    command: string,
    caller: Caller,
    { interactive = false, unsandboxed = false, display }: Needs,
    place: JobPlace,
  ) {
    super();
    this.command = command;
    this.caller = caller;
    this.interactive = interactive;
    this.unsandboxed = unsandboxed;
    this.#place = place;
    this.#variables = { ...caller.definition.env, ...display?.variables };
    this.#unread = new BoundedOutput(caller);
  }

  get confined(): boolean {
    return this.#place.confined;
  }

  /** The end of the output that has not been taken yet. */
  get latest(): string {
    return this.#unread.latest;
  }

  get isStopping(): boolean {
    return this.#place.runner.isStopping;
  }

  get processGroup(): number | undefined {
    return this.#ids?.group;
  }

  start(): void {
    const { command, interactive } = this;
    const { cwd, secrets } = this.caller;
    const redact = secrets.redactor();
    const add = (text: string, last?: boolean): void => {
      try {
        this.#unread.add(redact(text, last));
      } catch (error) {
        this.error = error;
        void this.stop();
      }
    };
    const become = (state: Job['state']): void => {
      if (state === 'ended') add('', true);
      this.state = state;
      this.emit('change');
    };
    this.#place.runner.run(
      { command, cwd, interactive, variables: this.#variables },
      {
        onStart: (group, shell) => (this.#ids = { group, shell }),
        onOutput: (text) => {
          add(text);
          this.emit('output');
        },
        onExit: (code, lingering) => {
          this.exitCode = code;
          become(lingering ? 'lingering' : 'ended');
        },
        onGone: (error) => {
          this.error ??= error;
          become('ended');
        },
      },
    );
  }

  write(input: string): void {
    this.#place.runner.write(input);
  }

  /** Its runner may be another command's once it has ended. */
  async stop(): Promise<void> {
    if (this.state !== 'ended') await this.#place.runner.stop();
  }

  /** Their folders in `/proc`. */
  processes(): string[] {
    return this.#ids && this.state !== 'ended' ? processesOf(this.#ids, this.#place.cellProc) : [];
  }

  /** Something that the model is told with the next output. */
  note(text: string): void {
    if (this.#notes.size < MOST_NOTES) this.#notes.add(text);
  }

  /** The output and the notes since the last call of this. */
  take(): { output: string; notes: string[] } {
    const taken = { output: this.#unread.text, notes: [...this.#notes] };
    this.#unread = new BoundedOutput(this.caller);
    this.#notes.clear();
    return taken;
  }

  /** Nothing when no call is waiting. One question at a time, since a call's clock restarts with each answer. */
  authorize(access: Access): Promise<void> | undefined {
    const { attendant } = this;
    if (!attendant) return undefined;
    const answer = this.#asking.then(() => attendant(access));
    this.#asking = answer.catch(() => {});
    return answer;
  }

  /** Keeps the waiting call open until `decision` is made, so that no question outlives its call. */
  holdingUp<T>(decision: Promise<T>): Promise<T> {
    this.#decisions.add(decision);
    return decision.finally(() => this.#decisions.delete(decision));
  }

  async decided(signal: AbortSignal): Promise<void> {
    while (this.#decisions.size > 0 && !signal.aborted) {
      await Promise.race([Promise.allSettled(this.#decisions), once(signal, 'abort')]);
    }
  }
}
