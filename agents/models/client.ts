import { OpenAI } from 'openai';
import type { Endpoint } from './endpoint.ts';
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
export function withoutHeaders(variable: string, ...more: string[]): Record<string, null> {
  const inherited = (process.env[variable] ?? '').match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries([...more, ...inherited].map((name) => [name.trim().toLowerCase(), null]));
}

const clients = new WeakMap<Endpoint, OpenAI>();

export function clientOf(endpoint: Endpoint): OpenAI {
  const { baseUrl, key, owns } = endpoint;
  const client =
    clients.get(endpoint) ??
    new OpenAI({
      ...plainClient(endpoint),
      baseURL: baseUrl,
      adminAPIKey: null,
      defaultHeaders: {
        ...(!owns.includes('openai') &&
          withoutHeaders('OPENAI_CUSTOM_HEADERS', 'OpenAI-Organization', 'OpenAI-Project')),
        authorization: key ? `Bearer ${key}` : null,
      },
    });
  clients.set(endpoint, client);
  return client;
}
