import { dialOutside, isThisMachine } from '../harness/sandbox/network/outside.ts';
import { Blocked, type Connection, createProxy, type Destination } from '../harness/sandbox/network/proxy.ts';
import { listen, type Listening } from '../harness/sandbox/network/sockets.ts';
import type { Caller } from '../harness/tool.ts';

const hostIn = (address: string): string => URL.parse(address)?.hostname.replace(/\.$/, '') ?? '';

/** The proxy that all of an agent's pages go through. Playwright's own routing sees no redirect and no WebSocket. */
export class Network implements Disposable {
  /** The latest, since each turn has its own settings. */
  caller: Caller;
  /** The hosts and files that the agent has been allowed to look at. */
  readonly allowed = new Set<string>();
  /** The hosts that a page wanted and the user did not. */
  readonly refused = new Set<string>();
  readonly #blocked = new Set<string>();
  #proxy?: Listening;

  static async open(caller: Caller): Promise<Network> {
    const network = new Network(caller);
    const proxy = createProxy((destination) => network.#dial(destination), { silent: true });
    network.#proxy = await listen(proxy, 0);
    return network;
  }

  private constructor(caller: Caller) {
    this.caller = caller;
  }

  get proxyUrl(): string {
    return `http://127.0.0.1:${this.#proxy?.port}`;
  }

  /** The host of an address, if the last connection to it was stopped here. */
  blockedHostOf(address: string): string | undefined {
    return this.#blocked.has(hostIn(address)) ? hostIn(address) : undefined;
  }

  unblock(address: string): void {
    this.#blocked.delete(hostIn(address));
  }

  [Symbol.dispose](): void {
    this.#proxy?.[Symbol.dispose]();
  }

  /** It never asks: the browser makes requests of its own, and a page may want dozens of hosts. */
  async #dial(destination: Destination): Promise<Connection> {
    const { host, port } = destination;
    const { caller, allowed } = this;
    if (isThisMachine(host)) return { socket: await caller.shells.entrance.connect(port, host) };
    if (allowed.has(host) || allowed.has(`${host}.`) || caller.isAllowed({ kind: 'host', host })) {
      this.#blocked.delete(host);
      return dialOutside(destination, caller.env);
    }
    this.#blocked.add(host);
    throw new Blocked(`${host} is not allowed.`);
  }
}
