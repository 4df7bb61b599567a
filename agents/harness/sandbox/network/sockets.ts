import { once } from 'node:events';
import { connect, type NetConnectOpts, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

export async function connectTo(options: NetConnectOpts): Promise<Socket> {
  const socket = connect({ allowHalfOpen: true, noDelay: true, ...options });
  await once(socket, 'connect');
  // Whoever uses it sees it close.
  return socket.on('error', () => {});
}

/** A port on this machine's loopback, over either protocol. */
export const connectToLoopback = (port: number): Promise<Socket> =>
  connectTo({ host: '127.0.0.1', port }).catch(() => connectTo({ host: '::1', port }));

/** Carries bytes both ways until either side is gone. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    const release = (): void => void to.end(() => to.destroy());
    from.pipe(to);
    from.on('error', () => {}).on('close', release);
    if (from.destroyed) release();
  }
}

/** The listener of a server that joins each client to what `open` gives. */
export const joiningTo =
  (open: () => Promise<Duplex>) =>
  (client: Socket): void => {
    client.on('error', () => {});
    open().then(
      (server) => splice(client, server),
      () => client.destroy(),
    );
  };

export interface Listening extends Disposable {
  /** Zero on a Unix socket. */
  port: number;
}

/** Listens on a Unix socket or a port of the loopback. Disposing of the result also ends the connections. */
export async function listen(server: Server, at: string | number): Promise<Listening> {
  const clients = new Set<Socket>();
  server.on('connection', (client) => clients.add(client.on('close', () => clients.delete(client))));
  await once(server.listen(typeof at === 'string' ? { path: at } : { host: '127.0.0.1', port: at }), 'listening');
  const address = server.address();
  return {
    port: typeof address === 'object' && address ? address.port : 0,
    [Symbol.dispose]() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}
