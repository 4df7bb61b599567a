import { ProblemError } from '../../shared/problems.ts';
import { SEARCH_SERVICES, searchKeyName, type SearchService, type SearchTrial } from '../../shared/search.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Secrets } from '../harness/secrets.ts';
import type { KeySources } from '../models/endpoint.ts';

export interface SearchSetup {
  service: SearchService;
  url: string;
  key: string;
}

type Sources = KeySources & { secrets: Secrets };

/** The address and key of the service that is chosen, or tried. From here on the key is hidden. */
export async function resolveSearch(
  sources: Sources,
  saved: Settings['search'],
  wanted: SearchTrial,
): Promise<SearchSetup> {
  const { service } = wanted;
  const { title, url: usual = '', variable } = SEARCH_SERVICES[service];
  const typed = wanted.url?.trim();
  const address = URL.parse(typed || usual);
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password)
    throw new ProblemError('searchBadUrl', { service: title });
  const url = address.origin + address.pathname.replace(/(\/search)?\/*$/, '');
  if (!variable) return { service, url, key: '' };

  // An address that is only being tried gets no key but the one typed for it.
  const isMeant = !typed || (saved.service === service && saved.url?.trim() === typed);
  const fromEnvironment = sources.env[variable]?.trim();
  const key = wanted.key?.trim() || (await sources.storedKey?.(searchKeyName(wanted))) || (isMeant && fromEnvironment);
  if (!key) throw new ProblemError('searchNoKey', { service: title, variable });
  if (/[^\x21-\x7e]/.test(key)) throw new ProblemError('badKey');
  for (const each of [key, fromEnvironment]) sources.secrets.add(each);
  return { service, url, key };
}

/** Nothing unless a service is chosen and can be used. Settings says why one cannot. */
export async function usableSearch(sources: Sources, { search }: Settings): Promise<SearchSetup | undefined> {
  const { service, url } = search;
  return service && resolveSearch(sources, search, { service, url }).catch(() => undefined);
}
