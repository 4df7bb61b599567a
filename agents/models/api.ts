import { MODEL_USES, splitModel, withProvidersOf } from '../../shared/model-settings.ts';
import type { ModelApi, ModelStatus, ModelTuning, OwnModel } from '../../shared/models.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import { EMBEDDED, isPreset, PRESETS } from '../../shared/providers.ts';
import type { Settings, SettingsPatch } from '../../shared/settings.ts';
import { loadSettings, settingsFile } from '../definitions/settings.ts';
import type { Shelf } from './embedded/shelf.ts';
import { defaultUrl, placeOf, resolveEndpoint } from './endpoint.ts';
import { knownFacts, LoadedContexts, mergeFacts, tuningFor } from './facts.ts';
import { type ModelServices, openEndpoint } from './models.ts';
import { configuredModels, modelFor } from './roles.ts';

export interface ModelDesk extends ModelServices {
  /** For a host that can keep keys. */
  storeKey?: (baseUrl: string, key: string) => Promise<void>;
  /** Drops a key from such a host's memory. */
  forgetKey?: (baseUrl: string) => void;
}

export function createModelApi(desk: ModelDesk): ModelApi {
  const { env, home } = desk;
  const settings = (): Promise<Settings> => loadSettings(env, home);
  const save = async (...patches: SettingsPatch[]): Promise<void> =>
    (await import('../definitions/settings-file.ts')).patchSettings(home, settingsFile(home), ...patches);
  const shelf = async (): Promise<Shelf> => desk.resources.get((await import('./embedded/shelf.ts')).Shelf);
  const hasMain = async (): Promise<boolean> => !(await statusOf(desk)).problem;

  return {
    modelStatus: () => statusOf(desk),
    findProviders: async () => (await import('./discovery.ts')).findProviders(env),
    knowsKey: async (trial) =>
      resolveEndpoint(desk, await settings(), trial).then(
        ({ key }) => key !== undefined,
        () => false,
      ),
    listModels: async (trial) =>
      (await import('./listing.ts')).listModels(await openEndpoint(desk, await settings(), trial)),

    async addModel(trial) {
      const { admitModel } = await import('./adding.ts');
      const { tested, patch } =
        trial.provider === EMBEDDED
          ? await (await shelf()).admit(desk, await settings(), trial.model, hasMain)
          : await admitModel(desk, await settings(), trial, await hasMain());
      if (trial.key?.trim()) await desk.storeKey?.(tested.baseUrl, trial.key.trim());
      await save(patch);
      return tested;
    },
    embeddedOffers: async () => (await shelf()).offers(home),
    stopDownload: async (model) => (await shelf()).stop(model),
    async ownModels() {
      const saved = await settings();
      return Promise.all(configuredModels(saved).map((name) => ownModel(desk, saved, name)));
    },
    async testModel(name) {
      const saved = await settings();
      const providers = withProvidersOf([name], saved.providers);
      return (await import('./trial.ts')).tryModel(desk, { ...saved, providers }, name);
    },

    async useModel(use, name) {
      if (use === 'main' && !name) throw new ProblemError('noModelNamed');
      const saved = await settings();
      const { model, provider } = splitModel(name ?? '', saved.providers);
      if (provider === EMBEDDED)
        await new (await import('./embedded/runner.ts')).Runner(desk, saved).requireFor(use, model);
      const before = saved.models[use];
      // A model that loses its only role stays among the user's own.
      const isBare =
        before && !configuredModels({ ...saved, models: { ...saved.models, [use]: name } }).includes(before);
      await save({ models: { [use]: name, ...(isBare && { options: { [before]: {} } }) } });
    },
    tuneModel: (name, { options = {}, ...tuning }) =>
      save(entriesOf(name, {}), entriesOf(name, { ...tuning, options })),
    async removeModel(name) {
      const saved = await settings();
      if (!configuredModels(saved).includes(name)) throw new ProblemError('modelNotOwn', { model: name });
      const variable = ['CADRE_MODEL', 'CADRE_VISION_MODEL'].find((each) => env[each]?.trim() === name);
      if (variable) throw new ProblemError('modelFromEnvironment', { model: name, variable });
      const heir = configuredModels(saved).find((other) => other !== name && other !== saved.models.embedding);
      const uses = MODEL_USES.filter((use) => saved.models[use] === name);
      const { forgetKeyOf, withoutProviderOf } = await import('./removing.ts');
      await save(entriesOf(name, {}), {
        ...withoutProviderOf(name, saved),
        models: Object.fromEntries(uses.map((use) => [use, use === 'main' ? heir : undefined])),
      });
      await forgetKeyOf(name, saved, desk);
      const { model, provider } = splitModel(name, saved.providers);
      return provider === EMBEDDED ? (await import('./embedded/files.ts')).leftOver(home, model) : undefined;
    },
  };
}

/** What is undefined is removed. */
function entriesOf(name: string, { images, contextTokens, options, price }: ModelTuning): SettingsPatch {
  const entry = <Value>(value: Value | undefined): Record<string, Value> => ({ [name]: value as Value });
  return {
    models: { images: entry(images), contextTokens: entry(contextTokens), options: entry(options) },
    prices: entry(price),
  };
}

async function ownModel({ env, resources }: ModelDesk, settings: Settings, name: string): Promise<OwnModel> {
  const { model, provider } = splitModel(name, settings.providers);
  const tuning = tuningFor(settings, name);
  const { images, contextTokens, price } = tuning;
  const own = { name, model, tuning, uses: MODEL_USES.filter((use) => settings.models[use] === name) };
  try {
    const at = placeOf(env, settings, { provider });
    const place = isPreset(provider) ? PRESETS[provider].label : (provider ?? new URL(at.baseUrl).host);
    const facts = mergeFacts(await knownFacts(model, at), { images, contextTokens, price });
    return { ...own, place, ...facts, ...resources.get(LoadedContexts).limit(at, model, contextTokens) };
  } catch {
    // It stays in the list, where it can be removed, and testing it tells what is wrong.
    return { ...own, place: provider ?? '' };
  }
}

async function statusOf(desk: ModelDesk): Promise<ModelStatus> {
  const { env, home } = desk;
  const fromEnvironment = Boolean(env['OPENAI_BASE_URL'] || env['CADRE_MODEL']);
  const status: ModelStatus = { baseUrl: '', hasKey: false, fromEnvironment, own: [] };
  try {
    const settings = await loadSettings(env, home);
    Object.assign(status, {
      baseUrl: defaultUrl(env, settings),
      model: settings.models.main,
      own: configuredModels(settings),
    });
    const { provider } = splitModel(modelFor(settings), settings.providers);
    status.provider = provider;
    status.baseUrl = placeOf(env, settings, { provider }).baseUrl;
    return { ...status, hasKey: (await resolveEndpoint(desk, settings, { provider })).key !== undefined };
  } catch (error) {
    return { ...status, problem: problemOf(error) };
  }
}
