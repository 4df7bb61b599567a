import { entryFor, type Providers } from '../../shared/model-settings.ts';
import type { ProviderTrial } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type Api, isPreset, PRESET_IDS, presetAt, type PresetId, PRESETS } from '../../shared/providers.ts';
import type { Settings } from '../../shared/settings.ts';
import { environmentUrl, isSameUrl, tidyUrl, usualUrl } from './address.ts';
import type { Runner } from './embedded/runner.ts';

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
  /** For the embedded provider, which answers in place of the network. */
  runner?: Runner;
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
  return { ...rest, preset, baseUrl: baseUrl ?? (preset && (environmentUrl(env, preset) ?? usualUrl(env, preset))) };
}

/** Where a provider is and how it is spoken to: as the settings have it, or at an address that is being tried. */
export function placeOf(
  env: NodeJS.ProcessEnv,
  settings: Settings,
  { provider, baseUrl: tried }: ProviderTrial,
): Place {
  const entry = entryOf(env, settings, provider);
  const typed = tried ?? (provider === undefined ? defaultUrl(env, settings) : entry.baseUrl);
  if (typed === undefined && provider !== undefined && !entryFor(settings.providers, provider)) {
    const known = [...new Set([...PRESET_IDS, ...Object.keys(settings.providers)])].join(', ');
    throw new ProblemError('providerUnknown', { provider, known });
  }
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

function keyVariablesOf({ baseUrl, keyVariable, owns }: Endpoint): string[] {
  if (keyVariable) return [keyVariable];
  const { host } = new URL(baseUrl);
  return owns.flatMap((id) => {
    const { keyVariables = [], keyHosts } = PRESETS[id];
    return keyVariables.filter((name) => (keyHosts?.[name] ?? host) === host);
  });
}

export async function resolveEndpoint(
  { env, storedKey }: KeySources,
  settings: Settings,
  trial: ProviderTrial = {},
): Promise<Endpoint> {
  const place = placeOf(env, settings, trial);
  const { baseUrl } = place;
  const owns = ownersOf(env, place);
  const fromEnvironment = keyVariablesOf({ ...place, owns })
    .map((name) => env[name]?.trim())
    .find(Boolean);
  const key = trial.key?.trim() || fromEnvironment || (await storedKey?.(baseUrl))?.trim() || undefined;
  if (key && /[^\x21-\x7e]/.test(key)) throw new ProblemError('badKey');

  const endpoint = { ...place, key, owns };
  const service = presetAt(baseUrl);
  if (!key && service && PRESETS[service].keyVariables) throw new ProblemError('noKey', keyHints(endpoint));
  return endpoint;
}

/** For the sentences that say where a key goes. */
export function keyHints(endpoint: Endpoint): { baseUrl: string; variable: string } {
  const baseUrl = endpoint.runner ? 'llama.cpp' : endpoint.baseUrl;
  return { baseUrl, variable: keyVariablesOf(endpoint)[0] ?? 'OPENAI_API_KEY, OPENAI_BASE_URL' };
}
