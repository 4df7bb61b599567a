import { ProblemError } from '../../shared/problems.ts';
import type { Limits } from '../../shared/settings.ts';

type Phase = 'thinking' | 'writing';

/** Ends an attempt when the model has been silent for too long, or when the agent is stopped. */
export class Watchdog implements Disposable {
  readonly #controller = new AbortController();
  readonly #seconds: Record<Phase, number>;
  readonly #stop: AbortSignal;
  readonly #onStop = (): void => this.#controller.abort(this.#stop.reason);
  #phase?: Phase;
  #timer?: NodeJS.Timeout;

  constructor(limits: Limits, stop: AbortSignal) {
    this.#seconds = { thinking: limits.thinkingSeconds, writing: limits.stallSeconds };
    this.#stop = stop;
    stop.addEventListener('abort', this.#onStop);
    this.progress('thinking');
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  progress(phase: Phase): void {
    if (phase === this.#phase) {
      this.#timer?.refresh();
      return;
    }
    const seconds = this.#seconds[phase];
    clearTimeout(this.#timer);
    this.#phase = phase;
    this.#timer = setTimeout(
      () => this.#controller.abort(new ProblemError('modelStalled', { seconds })),
      seconds * 1000,
    );
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#stop.removeEventListener('abort', this.#onStop);
  }
}
