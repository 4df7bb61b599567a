import { rm } from 'node:fs/promises';
import { type EmbeddedOffer, isModelFile, type Progress } from '../../../shared/embedded.ts';
import { joinModel } from '../../../shared/model-settings.ts';
import type { TestedModel } from '../../../shared/models.ts';
import { type Problem, ProblemError, problemOf } from '../../../shared/problems.ts';
import { EMBEDDED, PRESETS } from '../../../shared/providers.ts';
import type { Settings, SettingsPatch } from '../../../shared/settings.ts';
import type { ModelServices } from '../models.ts';
import { tryModel } from '../trial.ts';
import { CATALOGUE, memoryGigabytes, suggestedFor } from './catalogue.ts';
import { download, partsOf } from './download.ts';
import { adopt, fileOf, ownFile } from './files.ts';
import { HubFile } from './hub.ts';
import { Runner } from './runner.ts';

interface Arrival {
  progress: Progress;
  stopper: AbortController;
  done: Promise<void>;
}

/** The embedded models that can be had, and those on their way. A download outlives the screen that began it. */
export class Shelf implements AsyncDisposable {
  readonly #arriving = new Map<string, Arrival>();
  readonly #testing = new Set<string>();
  readonly #failures = new Map<string, Problem>();

  async offers(home: string): Promise<EmbeddedOffer[]> {
    const memory = memoryGigabytes();
    const listed = CATALOGUE.map(async (each) => ({
      name: each.name,
      gigabytes: each.gigabytes,
      memory: each.memory,
      isEmbedding: each.isEmbedding,
      fits: each.memory <= memory,
      isSuggested: each === suggestedFor(memory),
      isPresent: (await fileOf(home, each.name)) !== undefined,
      isBegun: (await partsOf(ownFile(home, each.name))).length > 0,
      isTesting: this.#testing.has(each.name),
      progress: this.#arriving.get(each.name)?.progress,
      problem: this.#failures.get(each.name),
    }));
    return Promise.all(listed);
  }

  /** `wanted` is a name or a file. Downloads it if need be, tests it, and gives the change to the settings that adds it. */
  async admit(
    services: ModelServices,
    saved: Settings,
    wanted: string,
    hasMain: () => Promise<boolean>,
  ): Promise<{ tested: TestedModel; patch: SettingsPatch }> {
    const reserved = CATALOGUE.map(({ name }) => name);
    const { model, pointer } = isModelFile(wanted) ? await adopt(services.home, wanted, reserved) : { model: wanted };
    this.#failures.delete(model);
    try {
      if (!(await fileOf(services.home, model))) await this.#fetch(services, model);
      this.#testing.add(model);
      const { tested, isEmbedding } = await test(services, saved, model);
      const { name } = tested;
      const main = isEmbedding || (await hasMain()) ? {} : { main: name };
      const models = isEmbedding ? { embedding: name } : { images: { [name]: false }, ...main };
      return { tested, patch: { providers: { [EMBEDDED]: {} }, models } };
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code !== 'downloadStopped') this.#failures.set(model, problem);
      if (pointer) await rm(pointer, { force: true });
      throw error;
    } finally {
      this.#testing.delete(model);
    }
  }

  /** What has arrived is kept. */
  async stop(model: string): Promise<void> {
    const arrival = this.#arriving.get(model);
    arrival?.stopper.abort();
    await arrival?.done.catch(() => {});
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#arriving.keys()].map((model) => this.stop(model)));
  }

  async #fetch(services: ModelServices, model: string): Promise<void> {
    const listed = CATALOGUE.find(({ name }) => name === model);
    if (!listed) throw new ProblemError('embeddedMissing', { model });
    const known = this.#arriving.get(model);
    if (known) return known.done;
    const stopper = new AbortController();
    const report = (progress: Progress): void => void (arrival.progress = progress);
    const arrival: Arrival = {
      stopper,
      progress: { stage: 'downloading', bytes: 0, total: listed.gigabytes * 1e9 },
      done: download(new HubFile(services, listed), ownFile(services.home, model), stopper.signal, report)
        .catch((error: unknown) => Promise.reject(stopper.signal.aborted ? new ProblemError('downloadStopped') : error))
        .finally(() => this.#arriving.delete(model)),
    };
    this.#arriving.set(model, arrival);
    return arrival.done;
  }
}

async function test(
  services: ModelServices,
  saved: Settings,
  model: string,
): Promise<{ tested: TestedModel; isEmbedding: boolean }> {
  const name = joinModel(model, EMBEDDED);
  const runner = new Runner(services, saved);
  const { isEmbedding, contextTokens } = await runner.describe(model);
  const providers = { [EMBEDDED]: {}, ...saved.providers };
  if (!isEmbedding) return { isEmbedding, tested: await tryModel(services, { ...saved, providers }, name) };
  const began = performance.now();
  await runner.embed(model, [name]);
  const milliseconds = Math.round(performance.now() - began);
  const [baseUrl = ''] = PRESETS.embedded.urls;
  return { isEmbedding, tested: { name, baseUrl, milliseconds, contextTokens, price: { input: 0, output: 0 } } };
}
