import { OpenAI } from 'openai';
import type { Endpoint } from './endpoint.ts';
import { httpFetch } from './http-fetch.ts';

// The longest delay a timer takes. The watchdog decides when a request has taken too long.
const NO_TIMEOUT = 2 ** 31 - 1;

export function createClient({ baseUrl, key, ownsEnvironment }: Endpoint): OpenAI {
  // The package adds these from the environment by itself; a null takes one away again.
  const inherited = (process.env['OPENAI_CUSTOM_HEADERS'] ?? '').match(/^[^:\n]+(?=:)/gm) ?? [];
  const withheld = ownsEnvironment ? [] : ['OpenAI-Organization', 'OpenAI-Project', ...inherited];
  return new OpenAI({
    baseURL: baseUrl,
    // It refuses to start without one. The header below decides what is sent.
    apiKey: key ?? 'none',
    adminAPIKey: null,
    defaultHeaders: {
      ...Object.fromEntries(withheld.map((name) => [name.trim().toLowerCase(), null])),
      authorization: key ? `Bearer ${key}` : null,
    },
    fetch: httpFetch,
    maxRetries: 0,
    timeout: NO_TIMEOUT,
    logLevel: 'off',
  });
}
