import { type IncomingMessage, request } from 'node:http';
import manifest from '../../package.json' with { type: 'json' };
import { Entrance } from '../harness/sandbox/network/entrance.ts';
import { dialOutside, encrypted, isThisMachine, withoutBrackets } from '../harness/sandbox/network/outside.ts';
import type { Connection, Dial } from '../harness/sandbox/network/proxy.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { toResponse } from './response.ts';

export type Fetch = (address: string | URL, init?: RequestInit) => Promise<Response>;

/** This machine by way of `entrance`, and any other by way of `outside`. */
export const dialling =
  (env: NodeJS.ProcessEnv, entrance = new Entrance(() => undefined), outside = dialOutside): Dial =>
  async (destination) =>
    isThisMachine(destination.host)
      ? { socket: await entrance.connect(destination.port, destination.host) }
      : outside(destination, env);

async function connect(url: URL, dial: Dial, signal: AbortSignal): Promise<Connection> {
  const secure = url.protocol === 'https:';
  if (!secure && url.protocol !== 'http:') throw new Error(`${url.protocol} is neither http nor https.`);
  const host = url.hostname.replace(/\.$/, '');
  const connection = await dial({ host, port: Number(url.port || (secure ? 443 : 80)), tunnel: secure });
  const hangUp = (): void => void connection.socket.destroy();
  if (signal.aborted) hangUp();
  signal.addEventListener('abort', hangUp);
  connection.socket.once('close', () => signal.removeEventListener('abort', hangUp));
  return secure ? { socket: await encrypted(connection.socket, withoutBrackets(host)) } : connection;
}

/** `fetch` over the sandbox's dialling code. It follows no redirect, so whoever calls it decides on each address. */
export const fetchThrough =
  (dial: Dial): Fetch =>
  async (address, init = {}) => {
    const url = new URL(address);
    const signal = init.signal ?? new AbortController().signal;
    signal.throwIfAborted();
    const asked = new Request(url.origin, { method: init.method, headers: init.headers, body: init.body });
    const body = asked.body ? Buffer.from(await asked.arrayBuffer()) : undefined;
    const { socket, proxyHeaders } = await untilAborted(connect(url, dial, signal), signal);
    const headers = {
      'user-agent': `Mozilla/5.0 (compatible; Cadre/${manifest.version})`,
      'accept-encoding': 'gzip, br',
      ...Object.fromEntries(asked.headers),
      ...(body && { 'content-length': String(body.length) }),
      host: url.host,
      connection: 'close',
    };
    try {
      const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
        request({
          createConnection: () => socket,
          method: asked.method,
          path: `${proxyHeaders ? url.origin : ''}${url.pathname}${url.search}`,
          headers: [...Object.entries(headers).flat(), ...(proxyHeaders ?? [])],
          maxHeaderSize: 256_000,
          signal,
        })
          .on('response', resolve)
          .on('error', reject)
          .end(body);
      });
      incoming.once('close', () => socket.destroy());
      return toResponse(incoming);
    } catch (error) {
      socket.destroy();
      throw error;
    }
  };

/** The body as far as `most` bytes, counted once it is decompressed. */
export async function readUpTo(response: Response, most: number): Promise<{ bytes: Buffer; isCut: boolean }> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of response.body ?? []) {
    pieces.push(piece);
    size += piece.length;
    if (size > most) break;
  }
  return { bytes: Buffer.concat(pieces, Math.min(size, most)), isCut: size > most };
}
