import { problemOf } from '../../shared/problems.ts';
import type { SearchApi } from '../../shared/search.ts';
import { loadSettings } from '../definitions/settings.ts';
import type { KeySources } from '../models/endpoint.ts';
import type { Services } from '../orchestrator/run.ts';
import { resolveSearch } from './search-setup.ts';

export function createSearchApi(services: Services & KeySources): SearchApi {
  const { env, home } = services;
  return {
    async searchStatus() {
      const { search } = await loadSettings(env, home);
      const { service, url } = search;
      if (!service) return {};
      return resolveSearch(services, search, { service, url }).then(
        () => search,
        (error: unknown) => ({ ...search, problem: problemOf(error) }),
      );
    },
    async testSearch(trial) {
      const setup = await resolveSearch(services, (await loadSettings(env, home)).search, trial);
      const { search } = await import('./search.ts');
      await search(setup, { text: 'test', count: 1, isCode: false }, env);
    },
  };
}
