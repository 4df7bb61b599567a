import * as http from 'node:http';
import { isLoopback } from '../../shared/hosts.ts';
import { errorCode } from '../files/real-path.ts';

// How long a response that is no longer read gets to end by itself, so that its connection can be used again.
const DRAIN_MS = 1000;
// A model's file may arrive faster than the disk takes it.
const MOST_UNREAD_PIECES = 256;

type Fetch = (address: string | URL | Request, init?: RequestInit) => Promise<Response>;

const agents = new Map<string, http.Agent>();
let secure: Promise<typeof import('node:https')> | undefined;

/** Node trusts only its own list, and a company's proxy signs with an authority that is only in the system's. */
async function loadHttps(): Promise<typeof import('node:https')> {
  const tls = await import('node:tls');
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')]);
  return import('node:https');
}

/**
 * As much of `fetch` as the providers' packages use, on `node:http`. It takes less time and memory a request than
 * Node's own, has no idle limit to compete with the watchdog, and follows no redirect, so a key goes nowhere else.
 * `proxy` is the system's, which one in the environment overrides.
 */
export const fetchThrough =
  (proxy?: string): Fetch =>
  (address, init = {}) =>
    httpFetch(new URL(address instanceof Request ? address.url : address), init, proxy);

async function httpFetch(url: URL, init: RequestInit, proxy = ''): Promise<Response> {
  const { Agent, request: send } = url.protocol === 'https:' ? await (secure ??= loadHttps()) : http;
  const route = `${url.origin} ${proxy}`;
  const agent =
    agents.get(route) ??
    new Agent({
      keepAlive: true,
      proxyEnv: isLoopback(url.hostname) ? undefined : { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ...process.env },
    });
  agents.set(route, agent);

  const given = init.headers instanceof Headers ? init.headers : new Headers(init.headers);
  // These describe the user's machine to whoever runs the endpoint, and no API needs them.
  const headers = Object.fromEntries([...given].filter(([name]) => !name.startsWith('x-stainless-')));
  const request = send(url, { method: init.method, headers, agent, signal: init.signal ?? undefined });
  try {
    const incoming = await new Promise<http.IncomingMessage>((resolve, reject) => {
      request.on('response', resolve).on('error', reject).end(init.body);
    });
    return toResponse(incoming);
  } catch (error) {
    // The server had closed the idle connection before the request reached it.
    if (request.reusedSocket && errorCode(error) === 'ECONNRESET') return httpFetch(url, init, proxy);
    throw error;
  }
}

function toResponse(incoming: http.IncomingMessage): Response {
  let wanted = true;
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      incoming.on('data', (bytes: Buffer) => {
        if (!wanted) return;
        stream.enqueue(bytes);
        if ((stream.desiredSize ?? 0) < -MOST_UNREAD_PIECES) incoming.pause();
      });
      incoming.on('end', () => wanted && stream.close());
      incoming.on('error', (error) => stream.error(error));
    },
    pull: () => void incoming.resume(),
    cancel() {
      wanted = false;
      incoming.resume();
      if (!incoming.complete) setTimeout(() => incoming.readableEnded || incoming.destroy(), DRAIN_MS).unref();
    },
  });
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(body, { status: incoming.statusCode, headers });
}
