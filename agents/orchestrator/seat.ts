import type PQueue from 'p-queue';

/**
 * A subagent's place among those at work. It gives the place up while it waits for subagents of its own:
 * otherwise parents could hold every place and wait for ever.
 */
export class Seat implements Disposable {
  readonly #queue: PQueue;
  readonly #signal: AbortSignal;
  #release?: () => void;
  #waits = 0;

  constructor(queue: PQueue, signal: AbortSignal) {
    this.#queue = queue;
    this.#signal = signal;
  }

  /** Resolves when there is room, or when the agent is stopped. */
  take(): Promise<void> {
    return new Promise((taken) => {
      const hold = (): Promise<void> | undefined => {
        taken();
        if (this.#waits > 0 || this.#release) return undefined;
        return new Promise((release) => (this.#release = release));
      };
      this.#queue.add(hold, { signal: this.#signal }).catch(() => taken());
    });
  }

  async vacatedFor<T>(wait: () => Promise<T>): Promise<T> {
    this.#waits++;
    this[Symbol.dispose]();
    try {
      return await wait();
    } finally {
      if (--this.#waits === 0) await this.take();
    }
  }

  [Symbol.dispose](): void {
    this.#release?.();
    this.#release = undefined;
  }
}
