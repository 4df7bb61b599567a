import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../../../shared/problems.ts';
import { splice } from './sockets.ts';

export interface Destination {
  /** As in a URL: in lower case, and an IPv6 address in brackets. */
  host: string;
  port: number;
  /** Whether the client wants a tunnel, rather than one request passed on. */
  tunnel: boolean;
  /** The user name that the client gave the proxy. */
  client?: string;
}

export interface Connection {
  socket: Socket;
  /** Present when the socket leads to a further proxy, which needs the whole URL and these headers. */
  proxyHeaders?: string[];
}

export type Dial = (destination: Destination) => Promise<Connection>;

/** A destination that is not allowed, as opposed to one that does not answer. */
export class Blocked extends Error {}

const FOR_THIS_HOP = /^(proxy-.*|connection|keep-alive|host)$/i;

const passedOn = ({ rawHeaders }: IncomingMessage): string[] =>
  rawHeaders.filter((_, index) => !FOR_THIS_HOP.test(rawHeaders[index - (index % 2)] ?? ''));

function destinationOf(url: URL, { headers }: IncomingMessage, tunnel: boolean): Destination {
  if (url.protocol !== 'http:' && url.protocol !== 'ws:') throw new Error(`${url.protocol} needs CONNECT.`);
  const credentials = /^Basic (.+)/i.exec(headers['proxy-authorization'] ?? '')?.[1];
  const client = credentials && Buffer.from(credentials, 'base64').toString().split(':')[0];
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port || 80), tunnel, client };
}

const pathOf = (url: URL, { url: whole = '' }: IncomingMessage): string =>
  /^\w+:\/\/[^/?]*(\/.*)/.exec(whole)?.[1] ?? `/${url.search}`;

async function passOn(incoming: IncomingMessage, response: ServerResponse, dial: Dial): Promise<void> {
  const url = new URL(incoming.url ?? '');
  const { socket, proxyHeaders } = await dial(destinationOf(url, incoming, false));
  if (response.destroyed) return void socket.destroy();
  response.on('close', () => socket.destroy());
  const outgoing = request({
    createConnection: () => socket,
    method: incoming.method,
    path: `${proxyHeaders ? url.origin : ''}${pathOf(url, incoming)}`,
    // The host is the one that was allowed, whatever the client's own header says.
    headers: ['Host', url.host, ...passedOn(incoming), ...(proxyHeaders ?? []), 'Connection', 'close'],
  });
  incoming.pipe(outgoing);
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', reject);
  });
  response.writeHead(answer.statusCode ?? 502, answer.statusMessage, passedOn(answer));
  // A stream of events may say nothing for a long time.
  if (!answer.headers['content-length']) response.flushHeaders();
  pipeline(answer, response, () => {});
}

async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer, dial: Dial): Promise<void> {
  const isConnect = incoming.method === 'CONNECT';
  const url = new URL(`${isConnect ? 'http://' : ''}${incoming.url}`);
  const { socket } = await dial(destinationOf(url, incoming, true));
  if (isConnect) client.write('HTTP/1.1 200 Connection established\r\n\r\n');
  else {
    const headers = ['Host', url.host, 'Connection', 'Upgrade', ...passedOn(incoming)];
    const lines = headers.map((part, index) => `${part}${index % 2 === 0 ? ': ' : '\r\n'}`).join('');
    socket.write(`${incoming.method} ${pathOf(url, incoming)} HTTP/1.1\r\n${lines}\r\n`, 'latin1');
  }
  socket.write(head);
  splice(client, socket);
}

function refuse(client: Duplex, error: unknown): void {
  const status = error instanceof Blocked ? '403 Forbidden' : '502 Bad Gateway';
  const text = `${messageOf(error)}\n`;
  const headers = `Content-Type: text/plain\r\nContent-Length: ${Buffer.byteLength(text)}\r\nConnection: close`;
  client.end(`HTTP/1.1 ${status}\r\n${headers}\r\n\r\n${text}`, () => client.destroy());
}

/**
 * An HTTP proxy, with tunnels and WebSockets, that connects only through `dial`. A `silent` one hangs up on a request
 * that fails, since a browser would take an explanation for the site's own page.
 */
export function createProxy(dial: Dial, { silent = false } = {}): Server {
  const onTunnel = (incoming: IncomingMessage, client: Duplex, head: Buffer): void => {
    client.on('error', () => {});
    tunnel(incoming, client, head, dial).catch((error: unknown) => refuse(client, error));
  };
  // No time limit, because the user may be thinking about the host. Browsers send large cookies to localhost.
  return createServer({ requestTimeout: 0, maxHeaderSize: 256_000 }, (incoming, response) => {
    passOn(incoming, response, dial).catch((error: unknown) => {
      if (silent || response.headersSent) response.destroy();
      else refuse(incoming.socket, error);
    });
  })
    .on('connect', onTunnel)
    .on('upgrade', onTunnel);
}
