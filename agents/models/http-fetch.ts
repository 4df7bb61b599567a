import { toResponse } from '../web/response.ts';
import { send } from './http.ts';

type Fetch = (address: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** As much of `fetch` as the providers' packages and a download use. */
export const fetchThrough =
  (proxy?: string): Fetch =>
  async (address, { method, headers: given, body, signal } = {}) => {
    // These describe the user's machine to whoever runs the endpoint, and no API needs them.
    const wanted = [...new Headers(given)].filter(([name]) => !name.startsWith('x-stainless-'));
    const incoming = await send(new URL(address instanceof Request ? address.url : address), {
      method,
      proxy,
      headers: Object.fromEntries(wanted),
      body: typeof body === 'string' ? [Buffer.from(body)] : [],
      signal: signal ?? undefined,
    });
    return toResponse(incoming);
  };
