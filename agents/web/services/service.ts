import type { z } from 'zod';

export interface Query {
  text: string;
  count: number;
  /** Whether source code and programming references are wanted. */
  isCode: boolean;
}

export interface Hit {
  url: string;
  title?: string | null;
  excerpt?: string | null;
}

/** One service's wire format. With a `body` the request is a POST of JSON. */
export interface Service {
  request(query: Query, key: string): { path: string; headers?: Record<string, string>; body?: object };
  answer: z.ZodType<Hit[]>;
}

/** For the services that have no notion of code. */
export const CODE_SITES = [
  'github.com',
  'stackoverflow.com',
  'developer.mozilla.org',
  'readthedocs.io',
  'docs.rs',
  'pkg.go.dev',
];
