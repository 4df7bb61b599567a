import { z } from 'zod';
import type { Problem } from './problems.ts';

export const searchServiceSchema = z.enum(['searxng', 'brave', 'tavily', 'exa']);
export type SearchService = z.infer<typeof searchServiceSchema>;

/** `variable` may hold its key. SearXNG is the user's own, so it has neither an address nor a key. */
export const SEARCH_SERVICES: Record<SearchService, { title: string; url?: string; variable?: string }> = {
  searxng: { title: 'SearXNG' },
  brave: { title: 'Brave', url: 'https://api.search.brave.com', variable: 'BRAVE_API_KEY' },
  tavily: { title: 'Tavily', url: 'https://api.tavily.com', variable: 'TAVILY_API_KEY' },
  exa: { title: 'Exa', url: 'https://api.exa.ai', variable: 'EXA_API_KEY' },
};

const searchTrialSchema = z.strictObject({
  service: searchServiceSchema,
  url: z.string().optional(),
  /** When absent, the key already known for that address. */
  key: z.string().optional(),
});
export type SearchTrial = z.infer<typeof searchTrialSchema>;

export interface SearchStatus extends Partial<Omit<SearchTrial, 'key'>> {
  /** Why the chosen service cannot be used. */
  problem?: Problem;
}

export interface SearchApi {
  searchStatus(): Promise<SearchStatus>;
  /** Makes one real search. */
  testSearch(trial: SearchTrial): Promise<void>;
}

export const SEARCH_CALLS = {
  searchStatus: z.tuple([]),
  connectSearch: z.tuple([searchTrialSchema]),
  disconnectSearch: z.tuple([]),
};

/** What a key is stored under, so that it is found for that service and address alone. */
export const searchKeyName = ({ service, url }: SearchTrial): string => `search ${service} ${url?.trim() ?? ''}`.trim();
