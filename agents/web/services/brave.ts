import { z } from 'zod';
import { CODE_SITES, type Service } from './service.ts';

const LONGEST_QUERY = 400;

const hit = z.object({ url: z.string(), title: z.string().nullish(), description: z.string().nullish() });

export const brave: Service = {
  request({ text, count, isCode }, key) {
    const sites = isCode ? ` ${CODE_SITES.map((site) => `site:${site}`).join(' OR ')}` : '';
    const q = text.slice(0, LONGEST_QUERY - sites.length) + sites;
    return {
      path: `/res/v1/web/search?${new URLSearchParams({ q, count: String(count), text_decorations: 'false' }).toString()}`,
      headers: { 'x-subscription-token': key },
    };
  },
  // With nothing found there is no `web`.
  answer: z
    .object({ web: z.object({ results: z.array(hit) }).optional() })
    .transform(({ web }) =>
      (web?.results ?? []).map(({ description, ...rest }) => ({ ...rest, excerpt: description })),
    ),
};
