import { createServer, type Socket } from 'node:net';
import type { Gateway } from '../linux/gateway.ts';
import { withoutBrackets } from './outside.ts';
import { connectTo, connectToLoopback, joiningTo, listen, type Listening } from './sockets.ts';

/** How the agents' browser and the user's own reach a run's servers. It outlasts the run's cells. */
export class Entrance implements AsyncDisposable {
  readonly #gateway: () => Gateway | undefined;
  readonly #forwards = new Map<number, Promise<Listening>>();

  constructor(gateway: () => Gateway | undefined) {
    this.#gateway = gateway;
  }

  /** A server in the cell comes before one on the machine. `host` is a name or an address of the loopback. */
  connect(port: number, host = 'localhost'): Promise<Socket> {
    const inCell = this.#connectInCell(port);
    if (inCell) return inCell;
    return host.endsWith('localhost') ? connectToLoopback(port) : connectTo({ host: withoutBrackets(host), port });
  }

  isListeningInCell(port: number): boolean {
    return Boolean(this.#gateway()?.listenerOn(port));
  }

  async isListening(port: number, host?: string): Promise<boolean> {
    if (this.isListeningInCell(port)) return true;
    return this.connect(port, host).then(
      (socket) => Boolean(socket.destroy()),
      () => false,
    );
  }

  /** The port of the machine's loopback that leads to `port` in the cell: the same number, if that is free. */
  async forward(port: number): Promise<number> {
    if (!this.#forwards.has(port)) {
      if (!this.isListeningInCell(port)) return port;
      const join = joiningTo(async () => this.#connectInCell(port) ?? Promise.reject(new Error('Nothing listens.')));
      const listenOn = (at: number): Promise<Listening> => listen(createServer({ allowHalfOpen: true }, join), at);
      // Listening alone would not notice a server that has the number on IPv6.
      const opening = connectToLoopback(port).then(
        (socket) => socket.destroy() && listenOn(0),
        () => listenOn(port).catch(() => listenOn(0)),
      );
      this.#forwards.set(port, opening);
    }
    return (await this.#forwards.get(port))?.port ?? port;
  }

  /** Gives the user back the ports whose servers have ended. */
  dropIdleForwards(): void {
    for (const [port, forward] of this.#forwards) {
      if (this.isListeningInCell(port)) continue;
      this.#forwards.delete(port);
      void close(forward);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#forwards.values()].map(close));
  }

  #connectInCell(port: number): Promise<Socket> | undefined {
    const gateway = this.#gateway();
    const listener = gateway?.listenerOn(port);
    return listener && gateway?.connect(listener);
  }
}

async function close(listening: Promise<Listening>): Promise<void> {
  (await listening.catch(() => undefined))?.[Symbol.dispose]();
}
