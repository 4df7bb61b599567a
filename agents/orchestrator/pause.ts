import { untilAborted } from '../harness/until-aborted.ts';

/** Holds the tasks of this process before their next request to a model. */
export class TaskPause implements AsyncDisposable {
  #lifted?: PromiseWithResolvers<void>;

  set(paused: boolean): void {
    if (!paused) this.#lifted?.resolve();
    this.#lifted = paused ? (this.#lifted ?? Promise.withResolvers()) : undefined;
  }

  async wait(signal: AbortSignal): Promise<void> {
    if (this.#lifted) await untilAborted(this.#lifted.promise, signal);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.set(false);
  }
}
