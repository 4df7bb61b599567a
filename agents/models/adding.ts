import { entryFor, joinModel, splitModel } from '../../shared/model-settings.ts';
import type { ModelTrial, TestedModel } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { PRESETS } from '../../shared/providers.ts';
import type { Settings, SettingsPatch } from '../../shared/settings.ts';
import { isSameUrl } from './address.ts';
import { defaultUrl, type Place, placeOf } from './endpoint.ts';
import { mergeFacts, tuningFor } from './facts.ts';
import { listModels } from './listing.ts';
import { type ModelServices, openEndpoint } from './models.ts';
import { publishedFacts } from './prices.ts';
import { configuredModels } from './roles.ts';
import { tryModel } from './trial.ts';

const LISTING_MS = 5000;

/** The name under which an address is saved, or none for the default endpoint. One that is in use is never moved. */
function nameFor(env: NodeJS.ProcessEnv, settings: Settings, { baseUrl }: Place, wanted?: string): string | undefined {
  const { providers } = settings;
  const inUse = new Set(configuredModels(settings).map((name) => splitModel(name, providers).provider));
  if (wanted === undefined && isSameUrl(baseUrl, defaultUrl(env, settings))) return undefined;
  if (wanted === undefined && !inUse.has(undefined) && !env['OPENAI_BASE_URL']?.trim()) return undefined;

  const stem = wanted ?? `at-${new URL(baseUrl).host.replace(/[^a-z\d.]+/g, '-')}`;
  const isThere = (provider: string): boolean => {
    try {
      return placeOf(env, settings, { provider }).baseUrl === baseUrl;
    } catch {
      return false;
    }
  };
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (isThere(name) || !(inUse.has(name) || entryFor(providers, name)?.keyVariable)) return name;
  }
}

/** Tests a model, and gives the change to the settings that adds it. */
export async function admitModel(
  services: ModelServices,
  saved: Settings,
  { model: typed, ...trial }: ModelTrial,
  hasMain: boolean,
): Promise<{ tested: TestedModel; patch: SettingsPatch }> {
  const place = placeOf(services.env, saved, trial);
  const { baseUrl, preset } = place;
  const model = typed.trim();
  if (!model) throw new ProblemError('noModelNamed');
  const provider = nameFor(services.env, saved, place, trial.provider);
  const name = joinModel(model, provider);

  const isOwnName = provider === preset || provider === trial.provider;
  const entry = { baseUrl, ...(!isOwnName && preset && { preset }) };
  const isMoved = provider === undefined && !isSameUrl(baseUrl, defaultUrl(services.env, saved));
  const where: Partial<Settings> = provider
    ? { providers: { ...saved.providers, [provider]: { ...entryFor(saved.providers, provider), ...entry } } }
    : { endpoint: isMoved ? { baseUrl, api: undefined } : saved.endpoint };
  const settings = { ...saved, ...where };

  const found = await tryModel(services, settings, name, trial.key);
  const endpoint = await openEndpoint(services, settings, { provider, key: trial.key });
  const listing = await listModels(endpoint, LISTING_MS).catch(() => []);
  const listed = listing.find((each) => each.name === model) ?? {};
  const tested = { ...found, ...mergeFacts(listed, found) };

  // A server's context is read anew for each turn, and what the price list knows may change with it.
  const published = await publishedFacts(model, baseUrl);
  const isServer = preset && !PRESETS[preset].keyVariables;
  const { images, contextTokens, price } = tested;
  const entryOf = <Value>(value: Value | undefined | false): Record<string, Value> | undefined =>
    value ? { [name]: value } : undefined;
  const tables = {
    images: images === undefined ? undefined : { [name]: images },
    contextTokens: entryOf(!isServer && contextTokens !== published.contextTokens && contextTokens),
    options: entryOf(images === undefined && !tuningFor(saved, name).options && {}),
    main: hasMain ? undefined : name,
  };
  const models = Object.fromEntries(Object.entries(tables).filter(([, value]) => value !== undefined));
  const prices = entryOf(!published.price && price);
  const home = provider ? { providers: { [provider]: entry } } : isMoved ? where : {};
  return { tested, patch: { ...home, models, ...(prices && { prices }) } };
}
