import { randomBytes } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { ToolError } from '../../tool.ts';
import { createProxy, type Dial } from '../network/proxy.ts';
import { connectTo, connectToLoopback, joiningTo, listen } from '../network/sockets.ts';
import { type Listener, listenersOf } from '../proc.ts';
import type { Cell, Relay } from './cell.ts';

/** On the cell's loopback. It lies below the ports that the system hands out, and no common server uses it. */
export const PROXY_PORT = 31_280;

interface Passage extends Relay {
  /** Its Unix socket, which is what crosses between the two networks. */
  path: string;
  users: number;
}

/** Every connection between a cell's network and the machine's. */
export class Gateway implements AsyncDisposable {
  readonly #cell: Cell;
  readonly #folder: string;
  readonly #folderFd: number;
  readonly #dial: Dial;
  readonly #passages = new Map<string, Passage>();
  #stopping: Promise<unknown> = Promise.resolve();

  constructor(cell: Cell, folder: string, dial: Dial) {
    this.#cell = cell;
    this.#folder = folder;
    this.#folderFd = openSync(folder, 'r');
    this.#dial = dial;
  }

  /** For each command: an earlier one may have killed the relay, or had a port that is still being taken back. */
  async openProxy(): Promise<void> {
    await this.#stopping;
    await this.#outward(PROXY_PORT, () => createProxy(this.#dial)).ready;
  }

  /** Puts a port of the machine's loopback on the cell's, until the result is disposed of. */
  async lendPort(port: number): Promise<Disposable> {
    const server = (): Server =>
      createServer(
        { allowHalfOpen: true },
        joiningTo(() => connectToLoopback(port)),
      );
    const passage = this.#outward(port, server);
    passage.users++;
    await passage.ready.catch(() => {
      throw new ToolError(`Port ${port} is taken in the sandbox.`, 'Stop what listens there, or leave out `ports`.');
    });
    return {
      [Symbol.dispose]() {
        if (--passage.users === 0 && port !== PROXY_PORT) passage.stop();
      },
    };
  }

  /** A command's server on that port, if there is one. */
  listenerOn(port: number): Listener | undefined {
    if (this.#passages.has(`out ${port}`)) return undefined;
    return listenersOf(`${this.#cell.proc}/1`).find((listener) => listener.port === port);
  }

  async connect({ host, port }: Listener): Promise<Socket> {
    const { path, ready } = this.#passage(`in ${host}:${port}`, (name) =>
      this.#cell.relay(`UNIX-LISTEN:${name}`, `TCP:${host}:${port},nodelay`, this.#folder),
    );
    await ready;
    return connectTo({ path });
  }

  /** Its relays end with the cell, which has to be closed first. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#passages.values()].map(({ ended }) => ended));
    closeSync(this.#folderFd);
  }

  #outward(port: number, server: () => Server): Passage {
    return this.#passage(`out ${port}`, (name, path) => {
      const listening = listen(server(), path);
      const from = `TCP4-LISTEN:${port},bind=127.0.0.1,reuseaddr,nodelay`;
      const relay = this.#cell.relay(from, `UNIX-CONNECT:${name}`, this.#folder);
      const ended = relay.ended.then(async () => (await listening)[Symbol.dispose]()).catch(() => {});
      return { ...relay, ready: Promise.all([listening, relay.ready]), ended };
    });
  }

  #passage(key: string, open: (name: string, path: string) => Relay): Passage {
    const known = this.#passages.get(key);
    if (known) return known;
    const name = randomBytes(6).toString('hex');
    // By way of the descriptor, because a socket's path may have only 107 bytes.
    const path = `/proc/self/fd/${this.#folderFd}/${name}`;
    const relay = open(name, path);
    const forget = (): void => {
      if (this.#passages.get(key) === passage) this.#passages.delete(key);
    };
    const stop = (): void => {
      forget();
      relay.stop();
      this.#stopping = Promise.all([this.#stopping, relay.ended]);
    };
    const passage: Passage = { ...relay, stop, path, users: 0 };
    this.#passages.set(key, passage);
    void relay.ended.then(forget);
    return passage;
  }
}
