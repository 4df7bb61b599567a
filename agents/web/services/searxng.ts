import { z } from 'zod';
import type { Service } from './service.ts';

const hit = z.object({ url: z.string(), title: z.string().nullish(), content: z.string().nullish() });

export const searxng: Service = {
  request: ({ text, isCode }) => ({
    path: `/search?${new URLSearchParams({ q: text, format: 'json', categories: isCode ? 'it' : 'general' }).toString()}`,
  }),
  answer: z
    .object({ results: z.array(hit) })
    .transform(({ results }) => results.map(({ content, ...rest }) => ({ ...rest, excerpt: content }))),
};
