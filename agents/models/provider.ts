import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenAI } from 'openai';
import { type Problem, ProblemError } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import { chatCompletions } from './chat-completions.ts';
import { createClient } from './client.ts';
import type { Endpoint } from './endpoint.ts';
import { classify, type Failure } from './failures.ts';
import { costOf } from './prices.ts';
import { responses } from './responses.ts';
import { hasImages, sendable } from './sendable.ts';
import { Watchdog } from './watchdog.ts';
import {
  type ModelReply,
  type ModelRequest,
  originOf,
  type Setup,
  type StreamWatcher,
  type ToolSpec,
  type Wire,
} from './wire.ts';

const WIRES: Record<Endpoint['api'], Wire> = { chat: chatCompletions, responses };

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_REQUESTED_WAIT_MS = 15 * 60_000;
const EMPTY_RETRIES = 2;
const LISTING_MS = 15_000;

export interface CallWatcher {
  signal: AbortSignal;
  delta: StreamWatcher['delta'];
  /** The attempt failed, and what it streamed is void. */
  retrying(attempt: number, waitMs: number, problem: Problem): void;
}

/** One endpoint, with Cadre's own retries and watchdog. What it throws is a `ProblemError`, unless stopped. */
export class Provider {
  readonly #endpoint: Endpoint;
  readonly #settings: Settings;
  readonly #client: OpenAI;
  readonly #textOnly = new Set<string>();
  #hasAnswered = false;

  constructor(endpoint: Endpoint, settings: Settings) {
    this.#endpoint = endpoint;
    this.#settings = settings;
    this.#client = createClient(endpoint);
  }

  async call(request: ModelRequest, watcher: CallWatcher): Promise<ModelReply> {
    for (let attempt = 1; ; attempt++) {
      watcher.signal.throwIfAborted();
      try {
        return await this.#attempt(this.#sendable(request), watcher);
      } catch (error) {
        watcher.signal.throwIfAborted();
        const failure = classify(error, this.#endpoint, request.model);
        if (failure.problem.code === 'requestRejected' && this.#sendable(request).messages.some(hasImages)) {
          if (request.needsImages)
            throw new ProblemError('noVisionModel', { ...failure.problem.params, model: request.model });
          // An image stays in the history, so otherwise one would fail every later request of the chat.
          this.#textOnly.add(request.model);
          watcher.retrying(attempt, 0, { code: 'imagesRefused', params: { model: request.model } });
          continue;
        }
        if (attempt > this.#retriesFor(failure)) throw new ProblemError(failure.problem.code, failure.problem.params);
        const waitMs = failure.waitMs ?? backoff(attempt);
        watcher.retrying(attempt, waitMs, failure.problem);
        await sleep(waitMs, undefined, { signal: watcher.signal });
      }
    }
  }

  async listModels(): Promise<string[]> {
    try {
      const { data } = await this.#client.models.list({ timeout: LISTING_MS });
      return data.map(({ id }) => id).sort();
    } catch (error) {
      const { code, params } = classify(error, this.#endpoint).problem;
      throw new ProblemError(code === 'replyCut' ? 'notAnEndpoint' : code, params);
    }
  }

  setupFor(model: string, tools: ToolSpec[]): Setup {
    const { api } = this.#endpoint;
    return { api, origin: originOf(api, this.#client, model), tools };
  }

  #sendable(request: ModelRequest): ModelRequest {
    return sendable(request, this.#textOnly.has(request.model));
  }

  async #attempt(request: ModelRequest, { signal, delta }: CallWatcher): Promise<ModelReply> {
    const { api, baseUrl } = this.#endpoint;
    using watchdog = new Watchdog(this.#settings.limits, signal);
    const watcher: StreamWatcher = { signal: watchdog.signal, progress: (phase) => watchdog.progress(phase), delta };
    const reply = await WIRES[api](this.#client, request, watcher).catch((error: unknown) => {
      // The package ends an aborted stream quietly, or with an error of its own.
      throw watchdog.signal.aborted ? watchdog.signal.reason : error;
    });
    this.#hasAnswered = true;
    const { message, usage, cutOff } = reply;
    if (!message.text.trim() && message.calls.length === 0 && !cutOff) throw new ProblemError('replyEmpty');
    const cost =
      reply.cost ?? (usage && (await costOf(usage, request.model, baseUrl, this.#settings.prices[request.model])));
    return { ...reply, cost };
  }

  #retriesFor({ passing, problem, waitMs = 0 }: Failure): number {
    const { retries } = this.#settings.limits;
    if (!passing || waitMs > LONGEST_REQUESTED_WAIT_MS) return 0;
    // An address that has never answered is more likely wrong than down, and the user is waiting to hear so.
    if (problem.code === 'unreachable' && !this.#hasAnswered) return Math.min(retries, 1);
    return problem.code === 'replyEmpty' ? Math.min(retries, EMPTY_RETRIES) : retries;
  }
}

/** The random part keeps parallel agents from all coming back at once. */
function backoff(attempt: number): number {
  return Math.round(Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (1 + Math.random() / 4));
}
