import { z } from 'zod';
import type { Service } from './service.ts';

const hit = z.object({ url: z.string(), title: z.string().nullish(), highlights: z.array(z.string()).nullish() });

export const exa: Service = {
  // It searches by meaning, so saying what is wanted does what a list of sites does elsewhere.
  request: ({ text, count, isCode }, key) => ({
    path: '/search',
    headers: { 'x-api-key': key },
    body: {
      query: isCode ? `Code and API documentation: ${text}` : text,
      numResults: count,
      contents: { highlights: true },
    },
  }),
  answer: z
    .object({ results: z.array(hit) })
    .transform(({ results }) =>
      results.map(({ highlights, ...rest }) => ({ ...rest, excerpt: highlights?.join('\n') })),
    ),
};
