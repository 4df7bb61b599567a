import { STOPPED } from './failure.ts';
import { ToolError } from './tool.ts';

// How long a tool gets, once told to stop, to end its processes and say how far it got.
const GRACE_MS = 3000;

/** One call's time limit and stop signal. The signal's reason is always a `ToolError`. */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  readonly #abandoned = Promise.withResolvers<never>();
  readonly #seconds: number;
  readonly #stop: AbortSignal;
  readonly #onStop = (): void => this.#abort(STOPPED);
  #timer?: NodeJS.Timeout;
  #over = false;

  constructor(seconds: number, stop: AbortSignal) {
    this.#seconds = seconds;
    this.#stop = stop;
    stop.addEventListener('abort', this.#onStop);
    this.#start();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** What `work` gives, unless it ignores the signal and has to be left behind. */
  async race<T>(work: Promise<T>): Promise<T> {
    try {
      return await Promise.race([work, this.#abandoned.promise]);
    } catch (error) {
      throw this.signal.aborted ? this.signal.reason : error;
    }
  }

  /** Waits with the clock off. The limit starts afresh afterwards. */
  async excluding<T>(wait: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    clearTimeout(this.#timer);
    try {
      return await wait();
    } finally {
      if (!this.#over && !this.signal.aborted) this.#start();
    }
  }

  [Symbol.dispose](): void {
    this.#over = true;
    clearTimeout(this.#timer);
    this.#stop.removeEventListener('abort', this.#onStop);
  }

  #start(): void {
    const advice = 'Do less at once or, if the tool has one, raise its timeout.';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#abort(new ToolError(`Stopped after ${this.#seconds} s.`, advice, 'timeout')),
      this.#seconds * 1000,
    );
  }

  #abort(reason: ToolError): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#abandoned.reject(reason), GRACE_MS);
    this.#controller.abort(reason);
  }
}
