import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import {
  Client,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { clip } from '../browser/text.ts';
import { errorCode } from '../files/real-path.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { dialling, type Fetch, fetchThrough } from '../web/request.ts';
import type { Host, Server } from './config.ts';
import type { HttpConfig } from './entries.ts';
import type { Launch } from './launch.ts';
import { oauthProvider } from './oauth.ts';
import { stdioTransport } from './stdio.ts';
import { readCredentials } from './tokens.ts';

// `npx` may have to fetch the server first.
const START_MS = 90_000;
// A server of the older era may ignore the probe for the newer.
const PROBE_MS = 5000;

/** One life of a server, or one session with it. */
export interface Link extends Pick<Launch, 'isConfined'> {
  client: Client;
  /** An error as the user should hear of it, with the server's last words. */
  explain: (error: unknown) => ProblemError;
}

/** The entry's headers go to the server alone, and not to whoever signs its users in. */
export function fetchFor({ env }: Host, { url, headers }: HttpConfig): Fetch {
  const fetch = fetchThrough(dialling(env));
  return (address, init) => {
    const own = new Headers(new URL(address).origin === new URL(url).origin ? headers : {});
    for (const [name, value] of new Headers(init?.headers)) own.set(name, value);
    return fetch(address, { ...init, headers: own });
  };
}

/** Speaks whichever era of the protocol the server does. */
export async function connect(server: Server, { config, isConfined }: Launch, stop: AbortSignal): Promise<Link> {
  const { name, host } = server;
  const timeout = AbortSignal.timeout(START_MS);
  const signal = AbortSignal.any([stop, timeout]);
  let lastWords = '';
  let isRefused = false;

  function open(): Transport {
    if ('command' in config) {
      const transport = stdioTransport(config);
      lastWords = '';
      (transport.stderr as Readable | null)?.on('data', (chunk) => (lastWords = `${lastWords}${chunk}`.slice(-8000)));
      return transport;
    }
    const credentials = readCredentials(host.home, config.url);
    const send = fetchFor(host, config);
    const fetch: Fetch = async (address, init) => {
      const response = await send(address, init);
      if (new URL(address).origin === new URL(config.url).origin) isRefused = response.status === 401;
      return response;
    };
    const options = { fetch, authProvider: credentials && oauthProvider(host, config.url, credentials) };
    return new (config.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(
      new URL(config.url),
      options,
    );
  }

  function explain(error: unknown): ProblemError {
    if (isRefused || error instanceof UnauthorizedError) return new ProblemError('mcpSignIn', { name });
    if (errorCode(error) === 'ENOENT' && server.config && 'command' in server.config)
      return new ProblemError('mcpCommandMissing', { name, command: server.config.command, file: server.file });
    const said = host.secrets.redact(stripVTControlCharacters(lastWords)).trim();
    const telling = /^.*\b\w*Error\b.*/m.exec(said)?.[0] ?? said.slice(-300);
    const detail = clip(host.secrets.redact([messageOf(error), telling].filter(Boolean).join(': ')), 500);
    return new ProblemError(isConfined ? 'mcpFailedConfined' : 'mcpFailed', { name, detail });
  }

  async function attempt(versionNegotiation: VersionNegotiationOptions): Promise<Link> {
    const client = new Client({ name: manifest.name, version: manifest.version }, { versionNegotiation });
    const transport = open();
    try {
      await untilAborted(client.connect(transport, { timeout: START_MS, signal }), signal);
      return { client, explain, isConfined };
    } catch (error) {
      await transport.close();
      throw error;
    }
  }

  try {
    if ('url' in config) return await attempt({ mode: config.type === 'sse' ? 'legacy' : 'auto' });
    return await attempt({ mode: 'auto', probe: { timeoutMs: PROBE_MS } }).catch((error: unknown) => {
      if (signal.aborted || errorCode(error) === 'ENOENT') throw error;
      // One that refuses the older handshake was too slow to start for the probe. Another may quit at the probe.
      return attempt({ mode: error instanceof ProtocolError ? 'auto' : 'legacy' });
    });
  } catch (error) {
    throw timeout.aborted ? new ProblemError('mcpSilent', { name, seconds: START_MS / 1000 }) : explain(error);
  }
}
