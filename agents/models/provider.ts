import { setTimeout as sleep } from 'node:timers/promises';
import { type Problem, ProblemError } from '../../shared/problems.ts';
import type { Api } from '../../shared/providers.ts';
import type { Limits } from '../../shared/settings.ts';
import { chatCompletions } from './chat-completions.ts';
import type { Endpoint } from './endpoint.ts';
import { classify, type Failure } from './failures.ts';
import type { RateLimiter } from './rate-limiter.ts';
import { responses } from './responses.ts';
import { sendable } from './sendable.ts';
import { Watchdog } from './watchdog.ts';
import type { ModelReply, ModelRequest, StreamWatcher, Wire } from './wire.ts';

const WIRES: Record<Api, Wire> = {
  chat: chatCompletions,
  responses,
  messages: async (...args) => (await import('./anthropic.ts')).messages(...args),
};

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_REQUESTED_WAIT_MS = 15 * 60_000;
const EMPTY_RETRIES = 2;
const RETRIES_BEFORE_FALLBACK = 2;

export interface CallWatcher {
  signal: AbortSignal;
  delta: StreamWatcher['delta'];
  /** The attempt failed, and what it streamed is void. */
  retrying(attempt: number, waitMs: number, problem: Problem): void;
  /** Another model can take over, so this one is given up on sooner. */
  hasFallback?: boolean;
}

/** One endpoint, with Cadre's own retries and watchdog. What it throws is a `ProblemError`, unless stopped. */
export class Provider {
  readonly endpoint: Endpoint;
  readonly #limits: Limits;
  readonly #limiter: RateLimiter;
  #hasAnswered = false;

  constructor(endpoint: Endpoint, limits: Limits, limiter: RateLimiter) {
    this.endpoint = endpoint;
    this.#limits = limits;
    this.#limiter = limiter;
  }

  async call(asked: ModelRequest, watcher: CallWatcher): Promise<ModelReply> {
    const { signal, hasFallback } = watcher;
    const longestWaitMs = hasFallback ? LONGEST_BACKOFF_MS : LONGEST_REQUESTED_WAIT_MS;
    const { hold } = this.#limiter;
    if (hold && hold.waitMs > longestWaitMs) throw new ProblemError(hold.problem.code, hold.problem.params);
    if (hold) watcher.retrying(1, hold.waitMs, hold.problem);

    let request = sendable(asked);
    for (let attempt = 1; ; attempt++) {
      signal.throwIfAborted();
      await this.#limiter.admit(signal, this.endpoint.requestsPerMinute);
      try {
        return await this.#attempt(request, watcher);
      } catch (error) {
        signal.throwIfAborted();
        const failure = classify(error, this.endpoint, request.model);
        const { problem, waitMs = backoff(attempt) } = failure;
        // Which models cannot stop thinking changes monthly.
        if (problem.code === 'mustThink' && request.options?.['thinking'] === false) {
          request = { ...request, options: { ...request.options, thinking: undefined } };
          continue;
        }
        if (problem.code === 'rateLimited' && waitMs <= LONGEST_REQUESTED_WAIT_MS)
          this.#limiter.noteRefusal(waitMs, problem);
        if (waitMs > longestWaitMs || attempt > this.#retriesFor(failure, hasFallback))
          throw new ProblemError(problem.code, problem.params);
        watcher.retrying(attempt, waitMs, problem);
        await sleep(waitMs, undefined, { signal });
      }
    }
  }

  async #attempt(request: ModelRequest, { signal, delta }: CallWatcher): Promise<ModelReply> {
    using watchdog = new Watchdog(this.#limits, signal);
    const watcher: StreamWatcher = { signal: watchdog.signal, progress: (phase) => watchdog.progress(phase), delta };
    const reply = await WIRES[this.endpoint.api](this.endpoint, request, watcher).catch((error: unknown) => {
      // An aborted stream ends quietly, or with an error that does not say why.
      throw watchdog.signal.aborted ? watchdog.signal.reason : error;
    });
    this.#hasAnswered = true;
    this.#limiter.noteSuccess();
    const { message, cutOff } = reply;
    if (!message.text.trim() && message.calls.length === 0 && !cutOff) throw new ProblemError('replyEmpty');
    return reply;
  }

  #retriesFor({ passing, problem }: Failure, hasFallback = false): number {
    const retries = Math.min(this.#limits.retries, hasFallback ? RETRIES_BEFORE_FALLBACK : Infinity);
    if (!passing) return 0;
    // An address that has never answered is more likely wrong than down, and the user is waiting to hear so.
    if (problem.code === 'unreachable' && !this.#hasAnswered) return Math.min(retries, 1);
    return problem.code === 'replyEmpty' ? Math.min(retries, EMPTY_RETRIES) : retries;
  }
}

/** The random part keeps parallel agents from all coming back at once. */
function backoff(attempt: number): number {
  return Math.round(Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (1 + Math.random() / 4));
}
