// Requests to providers, on `node:http`. It takes less time and memory than `fetch`, has no idle limit to compete with
// the watchdog, and follows no redirect, so a key goes nowhere else.
import * as http from 'node:http';
import { isLoopback } from '../../shared/hosts.ts';
import { errorCode } from '../files/real-path.ts';

// How long a response that is no longer read gets to end by itself, so that its connection can be used again.
const DRAIN_MS = 1000;

const agents = new Map<string, http.Agent>();
let secure: Promise<typeof import('node:https')> | undefined;

/** Node trusts only its own list, and a company's proxy signs with an authority that is only in the system's. */
async function loadHttps(): Promise<typeof import('node:https')> {
  const tls = await import('node:tls');
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')]);
  return import('node:https');
}

interface Outgoing {
  method?: string;
  headers: Record<string, string>;
  body: Uint8Array[];
  signal?: AbortSignal;
  /** The system's, which one in the environment overrides. */
  proxy?: string;
}

export async function send(url: URL, outgoing: Outgoing): Promise<http.IncomingMessage> {
  const { method, headers, body, signal, proxy = '' } = outgoing;
  const { Agent, request: open } = url.protocol === 'https:' ? await (secure ??= loadHttps()) : http;
  const route = `${url.origin} ${proxy}`;
  const agent =
    agents.get(route) ??
    new Agent({
      keepAlive: true,
      proxyEnv: isLoopback(url.hostname) ? undefined : { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ...process.env },
    });
  agents.set(route, agent);

  const request = open(url, { method, headers, agent, signal });
  if (body.length > 0)
    request.setHeader(
      'content-length',
      body.reduce((sum, { length }) => sum + length, 0),
    );
  try {
    return await new Promise((resolve, reject) => {
      request.on('response', resolve).on('error', reject);
      for (const part of body) request.write(part);
      request.end();
    });
  } catch (error) {
    // The server had closed the idle connection before the request reached it.
    if (request.reusedSocket && errorCode(error) === 'ECONNRESET') return send(url, outgoing);
    throw error;
  }
}

export async function* bytesOf(incoming: http.IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    // None is asked for, but a gateway may compress all the same.
    if (incoming.headers['content-encoding']) yield* (await import('../web/response.ts')).decompressed(incoming);
    else yield* incoming.iterator({ destroyOnReturn: false });
  } finally {
    incoming.resume();
    if (!incoming.complete) setTimeout(() => incoming.readableEnded || incoming.destroy(), DRAIN_MS).unref();
  }
}
