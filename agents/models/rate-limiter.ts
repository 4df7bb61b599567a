import { setTimeout as sleep } from 'node:timers/promises';
import type { Problem } from '../../shared/problems.ts';
import type { Endpoint } from './endpoint.ts';

const FIRST_GAP_MS = 250;
const WIDEST_GAP_MS = 5000;

/** When one agent is told to wait, all that use its provider do, and they come back one by one. */
export class RateLimiter {
  #nextAt = 0;
  #gapMs = 0;
  #hold?: { until: number; problem: Problem };

  /** Why nothing may be sent at present, and for how long. */
  get hold(): { waitMs: number; problem: Problem } | undefined {
    const waitMs = (this.#hold?.until ?? 0) - Date.now();
    return this.#hold && waitMs > 0 ? { waitMs, problem: this.#hold.problem } : undefined;
  }

  async admit(signal: AbortSignal, requestsPerMinute = Infinity): Promise<void> {
    while (Date.now() < this.#nextAt) await sleep(this.#nextAt - Date.now(), undefined, { signal });
    this.#nextAt = Date.now() + Math.max(this.#gapMs, 60_000 / requestsPerMinute);
  }

  noteRefusal(waitMs: number, problem: Problem): void {
    // Requests that were already on their way tell nothing new about the pace.
    if (!this.hold) this.#gapMs = Math.min(Math.max(this.#gapMs * 2, FIRST_GAP_MS), WIDEST_GAP_MS);
    this.#nextAt = Math.max(this.#nextAt, Date.now() + waitMs);
    this.#hold = { until: this.#nextAt, problem };
  }

  noteSuccess(): void {
    this.#gapMs = this.#gapMs > FIRST_GAP_MS / 4 ? this.#gapMs / 2 : 0;
  }
}

/** One for each account at each provider, across all runs. */
export class RateLimiters implements AsyncDisposable {
  readonly #limiters = new Map<string, RateLimiter>();

  of({ baseUrl, key }: Endpoint): RateLimiter {
    const account = `${baseUrl} ${key}`;
    const limiter = this.#limiters.get(account) ?? new RateLimiter();
    this.#limiters.set(account, limiter);
    return limiter;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#limiters.clear();
  }
}
