import { entryFor, joinModel, type ModelUse } from '../../../shared/model-settings.ts';
import { ProblemError } from '../../../shared/problems.ts';
import { EMBEDDED } from '../../../shared/providers.ts';
import type { Settings } from '../../../shared/settings.ts';
import { untilAborted } from '../../harness/until-aborted.ts';
import type { ModelServices } from '../models.ts';
import { memoryGigabytes } from './catalogue.ts';
import { fileOf, requireGguf } from './files.ts';
import { ModelProcesses } from './process.ts';
import type { ChatBody, Description } from './protocol.ts';

/** A context takes about 150 KB of memory a token. */
const usualContext = (): number => (memoryGigabytes() >= 24 ? 32_768 : memoryGigabytes() >= 12 ? 16_384 : 8192);

/** Stands where the network would be, so that retries, the watchdog and the record are those of any provider. */
export class Runner {
  readonly #services: ModelServices;
  readonly #settings: Settings;

  constructor(services: ModelServices, settings: Settings) {
    this.#services = services;
    this.#settings = settings;
  }

  async describe(model: string, signal?: AbortSignal): Promise<Description> {
    const described = (await this.#processOf(model)).use((api) => api.describe());
    return signal ? untilAborted(described, signal) : described;
  }

  async requireFor(use: ModelUse, model: string, signal?: AbortSignal): Promise<void> {
    const { isEmbedding } = await this.describe(model, signal);
    if (isEmbedding && use !== 'embedding') throw new ProblemError('embeddedOnlyEmbeds', { model });
  }

  async embed(model: string, texts: string[], signal?: AbortSignal): Promise<number[][]> {
    const embedded = (await this.#processOf(model)).use((api, id) => api.embed(id, texts), signal);
    return signal ? untilAborted(embedded, signal) : embedded;
  }

  readonly fetch = async (_: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const signal = init.signal ?? new AbortController().signal;
    const { model, input, ...body } = (await new Response(init.body).json()) as ChatBody & {
      model: string;
      input?: string[];
    };
    if (!input) return this.#chat(model, body, signal);
    const vectors = await this.embed(model, input, signal);
    return Response.json({ data: vectors.map((embedding, index) => ({ index, embedding })) });
  };

  async #chat(model: string, body: ChatBody, signal: AbortSignal): Promise<Response> {
    await this.requireFor('main', model, signal);
    const running = await this.#processOf(model);
    let isRead = true;
    const events = new ReadableStream<Uint8Array>({
      start(stream) {
        const hear = (chunk: object): unknown =>
          isRead && !signal.aborted && stream.enqueue(Buffer.from(`data: ${JSON.stringify(chunk)}\n\n`));
        // Reading a long prompt cannot be interrupted, and the agent does not wait for that.
        untilAborted(
          running.use((api, id) => api.chat(id, body), signal, hear),
          signal,
        ).then(
          () => isRead && stream.close(),
          (error: unknown) => stream.error(error),
        );
      },
      cancel: () => void (isRead = false),
    });
    return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
  }

  async #processOf(model: string): Promise<ReturnType<ModelProcesses['of']>> {
    const { home, env, secrets, resources } = this.#services;
    const file = await fileOf(home, model);
    if (!file) throw new ProblemError('embeddedMissing', { model });
    await requireGguf(file);
    const mostTokens = entryFor(this.#settings.models.contextTokens, joinModel(model, EMBEDDED)) ?? usualContext();
    return resources.get(ModelProcesses).of({ model, file, mostTokens, env: secrets.withoutKeys(env) });
  }
}
