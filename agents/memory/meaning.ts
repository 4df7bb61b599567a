import { splitModel } from '../../shared/model-settings.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import { clientOf } from '../models/client.ts';
import { classify } from '../models/failures.ts';
import { Models, type ModelServices } from '../models/models.ts';
import type { Services } from '../orchestrator/run.ts';
import { type Near, Vectors } from './vectors.ts';

const BATCH = 32;
const LONGEST_TEXT = 1000;
const BATCH_MS = 60_000;

type Around = Pick<Services, 'store'> & ModelServices;

/** Has the endpoint's embedding model turn queries and entries into vectors. */
export class Meanings implements AsyncDisposable {
  readonly #vectors = new Map<string, Vectors>();
  readonly #filling = new Map<string, Promise<void>>();
  readonly #closing = new AbortController();

  /** The latest entries that lack a vector go with the query, and any others follow in the background. */
  async near(around: Around, settings: Settings, project: string, query: string, patienceMs: number): Promise<Near[]> {
    const { embedding: model = '' } = settings.models;
    const { endpoint } = await new Models(around, settings).providerOf(model);
    const vectors = this.#vectors.get(model) ?? new Vectors(around.store.connection, model);
    this.#vectors.set(model, vectors);

    const embed = async (texts: string[], ms: number): Promise<{ vector?: number[]; count: number }> => {
      const entries = vectors.lacking(project, BATCH);
      const input = [...texts, ...entries.map(({ text }) => text)].map((text) =>
        around.secrets.redact(text).slice(0, LONGEST_TEXT).toWellFormed(),
      );
      if (input.length === 0) return { count: 0 };
      const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(ms)]);
      // Not every server knows the package's default, base64.
      const reply = await clientOf(endpoint)
        .embeddings.create(
          { model: splitModel(model, settings.providers).model, input, encoding_format: 'float' },
          { signal },
        )
        .catch((error: unknown) => {
          const { code, params } = signal.aborted
            ? { code: 'embeddingSlow' as const, params: { model } }
            : classify(error, endpoint, model).problem;
          throw new ProblemError(code, params);
        });
      const all = reply.data?.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding) ?? [];
      if (all.length !== input.length || !all.every((each) => Array.isArray(each) && each.length > 0))
        throw new ProblemError('embeddingBad', { model });
      around.store.atomically(() => entries.forEach((entry, at) => vectors.save(entry, all[texts.length + at] ?? [])));
      return { vector: all[0], count: entries.length };
    };

    try {
      return vectors.near(project, (await embed([query], patienceMs)).vector ?? []);
    } finally {
      this.#fill(`${model}\0${project}`, async () => (await embed([], BATCH_MS)).count > 0);
    }
  }

  noteEdit(): void {
    for (const vectors of this.#vectors.values()) vectors.noteEdit();
  }

  /** Resolves once no entries are being sent. */
  async settled(): Promise<void> {
    await Promise.all(this.#filling.values());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.abort();
    await this.settled();
  }

  #fill(key: string, next: () => Promise<boolean>): void {
    if (this.#filling.has(key)) return;
    const fill = async (): Promise<void> => {
      while (!this.#closing.signal.aborted && (await next()));
    };
    // The next search tries again, and tells of a failure.
    this.#filling.set(
      key,
      fill()
        .catch(() => {})
        .finally(() => this.#filling.delete(key)),
    );
  }
}
