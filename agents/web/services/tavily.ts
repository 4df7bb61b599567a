import { searxng } from './searxng.ts';
import { CODE_SITES, type Service } from './service.ts';

export const tavily: Service = {
  request: ({ text, count, isCode }, key) => ({
    path: '/search',
    headers: { authorization: `Bearer ${key}` },
    body: { query: text, max_results: count, include_domains: isCode ? CODE_SITES : undefined },
  }),
  answer: searxng.answer,
};
