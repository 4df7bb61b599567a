import { ProblemError } from '../../shared/problems.ts';
import { type PresetId, PRESETS } from '../../shared/providers.ts';

/** The address as the client needs it, from what people paste: with spaces, a final slash, or a whole route. */
export function tidyUrl(typed: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ProblemError('badUrl', { baseUrl: typed.replace(/\/\/.*@/, '//…@') });
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '') + url.search;
}

export function isSameUrl(tidy: string, typed: string): boolean {
  try {
    return tidy === tidyUrl(typed);
  } catch {
    return false;
  }
}

/** The address in a provider's own variable. All but OpenAI's may leave out what is usual: scheme, port and path. */
export function environmentUrl(env: NodeJS.ProcessEnv, id: PresetId): string | undefined {
  const { urlVariable = '', urls } = PRESETS[id];
  const typed = env[urlVariable]?.trim();
  if (!typed || id === 'openai') return typed || undefined;
  const usual = new URL(urls[0] ?? '');
  const isBare = !typed.includes('://');
  const url = URL.parse(isBare ? `${usual.protocol}//${typed.replace(/^(?=:)/, 'localhost')}` : typed);
  if (!url) return typed;
  if (isBare) url.port ||= usual.port;
  // A server is told to listen there, which is no address to call.
  if (url.hostname === '0.0.0.0') url.hostname = 'localhost';
  if (url.pathname === '/') url.pathname = usual.pathname;
  return url.href;
}

/** The first of a provider's addresses, or the one for which the environment holds a key. */
export function usualUrl(env: NodeJS.ProcessEnv, id: PresetId): string {
  const { urls, keyHosts = {} } = PRESETS[id];
  const [, host] = Object.entries(keyHosts).find(([variable]) => env[variable]?.trim()) ?? [];
  return urls.find((url) => host && new URL(url).host === host) ?? urls[0] ?? '';
}

/** Where a server's own routes are, beside the compatible ones. */
export const rootOf = (baseUrl: string): string => baseUrl.replace(/\/v1$/, '');
