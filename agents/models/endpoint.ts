import { entryFor, type Providers } from '../../shared/model-settings.ts';
import type { ProviderTrial } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type Api, isPreset, presetAt, type PresetId, PRESETS } from '../../shared/providers.ts';
import type { Settings } from '../../shared/settings.ts';
import { environmentUrl, isSameUrl, tidyUrl } from './address.ts';

export interface Place {
  baseUrl: string;
  api: Api;
  preset?: PresetId;
  keyVariable?: string;
  requestsPerMinute?: number;
}

export interface Endpoint extends Place {
  /** Absent for a server that needs none. */
  key?: string;
  /** The providers whose variables are meant for this address. No other may be sent them. */
  owns: PresetId[];
  proxy?: string;
}

export interface KeySources {
  env: NodeJS.ProcessEnv;
  storedKey?: (baseUrl: string) => Promise<string | undefined>;
  /** For a host that can ask the system: the HTTP proxy for an address. */
  systemProxy?: (url: string) => Promise<string | undefined>;
}

const [OPENAI_URL = ''] = PRESETS.openai.urls;

/** Where the models are whose names say no provider. */
export const defaultUrl = (env: NodeJS.ProcessEnv, settings: Settings): string =>
  env['OPENAI_BASE_URL']?.trim() || settings.endpoint.baseUrl || OPENAI_URL;

function entryOf(env: NodeJS.ProcessEnv, settings: Settings, provider: string | undefined): Providers[string] {
  if (provider === undefined) return settings.endpoint;
  const {
    baseUrl,
    preset = isPreset(provider) ? provider : undefined,
    ...rest
  } = entryFor(settings.providers, provider) ?? {};
  return { ...rest, preset, baseUrl: baseUrl ?? (preset && (environmentUrl(env, preset) ?? PRESETS[preset].urls[0])) };
}

/** Where a provider is and how it is spoken to: as the settings have it, or at an address that is being tried. */
export function placeOf(
  env: NodeJS.ProcessEnv,
  settings: Settings,
  { provider, baseUrl: tried }: ProviderTrial,
): Place {
  const entry = entryOf(env, settings, provider);
  const typed = tried ?? (provider === undefined ? defaultUrl(env, settings) : entry.baseUrl);
  if (typed === undefined || typed.includes('//NAME.'))
    throw new ProblemError('providerNeedsUrl', { provider: provider ?? '' });
  const baseUrl = tidyUrl(typed);
  // What was set for one address does not hold for another.
  const own = isSameUrl(baseUrl, entry.baseUrl ?? baseUrl) ? entry : {};
  const preset = entry.preset ?? presetAt(baseUrl);
  return { ...own, baseUrl, preset, api: own.api ?? (preset && PRESETS[preset].api) ?? 'chat' };
}

function ownersOf(env: NodeJS.ProcessEnv, { baseUrl, preset }: Place): PresetId[] {
  return [...new Set<PresetId>(['openai', preset ?? 'openai'])].filter((id) => {
    const named = environmentUrl(env, id);
    return named ? isSameUrl(baseUrl, named) : presetAt(baseUrl) === id && baseUrl.startsWith('https:');
  });
}

export async function resolveEndpoint(
  { env, storedKey }: KeySources,
  settings: Settings,
  trial: ProviderTrial = {},
): Promise<Endpoint> {
  const place = placeOf(env, settings, trial);
  const { baseUrl, keyVariable } = place;
  const owns = ownersOf(env, place);
  const variables = keyVariable ? [keyVariable] : owns.flatMap((id) => PRESETS[id].keyVariables ?? []);
  const fromEnvironment = variables.map((name) => env[name]?.trim()).find(Boolean);
  const key = trial.key?.trim() || fromEnvironment || (await storedKey?.(baseUrl))?.trim() || undefined;
  if (key && /[^\x21-\x7e]/.test(key)) throw new ProblemError('badKey');

  const endpoint = { ...place, key, owns };
  const service = presetAt(baseUrl);
  if (!key && service && PRESETS[service].keyVariables) throw new ProblemError('noKey', keyHints(endpoint));
  return endpoint;
}

/** For the sentences that say where a key goes. */
export function keyHints({ baseUrl, keyVariable, owns }: Endpoint): { baseUrl: string; variable: string } {
  const [own] = owns.flatMap((id) => PRESETS[id].keyVariables ?? []);
  return { baseUrl, variable: keyVariable ?? own ?? 'OPENAI_API_KEY, OPENAI_BASE_URL' };
}
