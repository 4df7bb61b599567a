import { OpenAI } from 'openai';
import type { Endpoint } from './endpoint.ts';
import { identityAt, openAiHeaders } from './headers.ts';
import { fetchThrough } from './http-fetch.ts';

// The longest delay a timer takes. The watchdog decides when a request has taken too long.
const NO_TIMEOUT = 2 ** 31 - 1;

interface Plain {
  apiKey: string;
  fetch: ReturnType<typeof fetchThrough>;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
}

/** For either provider's package: no retries, time limit or logging of its own. */
export const plainClient = ({ key, proxy, runner }: Endpoint): Plain => ({
  // Without one they refuse to start, or look for the user's. The headers decide what is sent.
  apiKey: key ?? 'none',
  fetch: runner?.fetch ?? fetchThrough(proxy),
  maxRetries: 0,
  timeout: NO_TIMEOUT,
  logLevel: 'off',
});

/** The packages add headers from the environment by themselves; a null takes one away again. */
export const without = (headers: object): Record<string, null> =>
  Object.fromEntries(Object.keys(headers).map((name) => [name, null]));

/** For all but a model's replies, which `events.ts` streams. */
export const clientOf = (endpoint: Endpoint): OpenAI =>
  new OpenAI({
    ...plainClient(endpoint),
    baseURL: endpoint.baseUrl,
    adminAPIKey: null,
    defaultHeaders: { authorization: null, ...without(openAiHeaders()), ...identityAt(endpoint) },
  });
