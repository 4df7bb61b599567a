import { ProblemError } from '../../shared/problems.ts';
import { OPENAI_URL, type Settings } from '../../shared/settings.ts';

export interface Endpoint {
  baseUrl: string;
  api: 'chat' | 'responses';
  /** Absent for a server that needs none. */
  key?: string;
  /** Whether the `OPENAI_*` variables are meant for this address. No other may be sent them. */
  ownsEnvironment: boolean;
}

export interface KeySources {
  env: NodeJS.ProcessEnv;
  storedKey?: (baseUrl: string) => Promise<string | undefined>;
}

/** The address as the client needs it, from what people paste: with spaces, a final slash, or a whole route. */
function tidyUrl(typed: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ProblemError('badUrl', { baseUrl: typed.replace(/\/\/.*@/, '//…@') });
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions|\/responses)?\/*$/, '') + url.search;
}

export const configuredUrl = (env: NodeJS.ProcessEnv, settings: Settings): string =>
  env['OPENAI_BASE_URL']?.trim() || settings.endpoint.baseUrl || OPENAI_URL;

/** The endpoint in use or, given `trial`, one that the user is trying out. */
export async function resolveEndpoint(
  { env, storedKey }: KeySources,
  settings: Settings,
  trial?: { baseUrl: string; key?: string },
): Promise<Endpoint> {
  const baseUrl = tidyUrl(trial?.baseUrl ?? configuredUrl(env, settings));
  const { hostname } = new URL(baseUrl);
  const isOpenAi = hostname === 'api.openai.com' || hostname.endsWith('.openai.azure.com');

  const ownsEnvironment = isSameUrl(baseUrl, env['OPENAI_BASE_URL']?.trim() || OPENAI_URL);
  const fromEnvironment = ownsEnvironment ? env['OPENAI_API_KEY']?.trim() : undefined;
  const key = trial?.key?.trim() || fromEnvironment || (await storedKey?.(baseUrl))?.trim() || undefined;
  if (!key && isOpenAi) throw new ProblemError('noKey', { baseUrl });
  if (key && /[^\x21-\x7e]/.test(key)) throw new ProblemError('badKey');

  const chosenApi = isSameUrl(baseUrl, settings.endpoint.baseUrl ?? baseUrl) ? settings.endpoint.api : undefined;
  return { baseUrl, api: chosenApi ?? (isOpenAi ? 'responses' : 'chat'), key, ownsEnvironment };
}

function isSameUrl(tidy: string, typed: string): boolean {
  try {
    return tidy === tidyUrl(typed);
  } catch {
    return false;
  }
}

/** The model behind an agent's `model`, which is a role or a model's own name. */
export function modelFor({ models }: Settings, wanted?: string): string {
  if (!models.main) throw new ProblemError('noModel');
  if (wanted === 'vision' || wanted === 'fast') return models[wanted] || models.main;
  return !wanted || wanted === 'main' ? models.main : wanted;
}
