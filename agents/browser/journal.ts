import type { BrowserContext, ConsoleMessage, Frame, Request } from 'playwright';
import type { Network } from './network.ts';
import { Tally } from './tally.ts';
import { clip } from './text.ts';

const MOST_KEPT = 200;
/** Requests that an action's effect may be waiting for. */
const AWAITED_TYPES = new Set(['document', 'fetch', 'xhr', 'script', 'stylesheet']);
const SERVER_IS_DOWN = /ERR_(CONNECTION_|TUNNEL_|EMPTY_RESPONSE|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE)/;

function keep<T>(latest: T[], item: T): void {
  if (latest.push(item) > MOST_KEPT) latest.shift();
}

/** What happened in an agent's pages since it was last told. */
export class Journal {
  readonly errors = new Tally();
  readonly warnings = new Tally(5);
  /** Dialogs, tabs and the like. */
  readonly notes = new Tally();
  /** The latest of all that the console has said since a page was opened, for when the agent asks. */
  readonly logged: string[] = [];
  /** The same for requests, each with its status or failure. */
  readonly requests: { request: Request; outcome: string }[] = [];
  /** The requests since `beginAction` that have not ended. */
  readonly pending = new Set<Request>();
  /** How many requests, and how many of them for a new page, have begun since `beginAction`. */
  started = 0;
  navigations = 0;
  /** Whether a request since `beginAction` found no server. */
  serverIsDown = false;
  /** The hosts that a page needed since `beginAction`, and was kept from. */
  readonly blockedHosts = new Set<string>();
  readonly #navigating = new Map<Request, Frame>();
  readonly #watchers = new Set<() => void>();

  beginAction(): void {
    this.blockedHosts.clear();
    this.pending.clear();
    this.started = 0;
    this.navigations = 0;
    this.serverIsDown = false;
  }

  /** Forgets what the console and the network have said. */
  clear(): void {
    this.errors.take();
    this.warnings.take();
    this.logged.length = 0;
    this.requests.length = 0;
  }

  /** Whether it is waiting for a server to begin its next document. */
  isNavigating(frame: Frame): boolean {
    return this.#navigating.values().some((each) => each === frame);
  }

  /** Resolves to whether `holds`, which is asked as each request ends, came true in time. */
  async until(holds: () => boolean, ms: number): Promise<boolean> {
    if (holds()) return true;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const check = (): unknown => holds() && resolve(true);
    const timer = setTimeout(resolve, Math.max(0, ms), false);
    this.#watchers.add(check);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#watchers.delete(check);
    });
  }

  watch(context: BrowserContext, network: Network): void {
    context.on('console', (message) => this.#hear(message));
    context.on('weberror', (thrown) => {
      const { name, message, stack = '' } = thrown.error();
      const place = /\n\s+at .*?([^/\s(]+:\d+):\d+/.exec(stack)?.[1];
      const text = `Uncaught ${name ? `${name}: ` : ''}${message}${place ? ` (${place})` : ''}`;
      this.errors.add(text);
      keep(this.logged, `error: ${clip(text, 1000)}`);
    });
    context.on('request', (request) => this.#begin(request));
    context.on('response', (response) => {
      const request = response.request();
      keep(this.requests, { request, outcome: String(response.status()) });
      if (response.status() >= 400) this.#loadFailed(request, String(response.status()));
      if (this.#navigating.delete(request)) for (const check of this.#watchers) check();
    });
    context.on('requestfinished', (request) => this.#end(request));
    context.on('requestfailed', (request) => {
      this.#fail(request, network.blockedHostOf(request.url()));
      this.#end(request);
    });
  }

  #hear(message: ConsoleMessage): void {
    const [type, text] = [message.type(), message.text()];
    // Chromium's line about a failed load does not say which. Those are reported by their requests.
    if (text.startsWith('Failed to load resource')) return;
    keep(this.logged, `${type}: ${clip(text, 1000)}`);
    if (type === 'error' || type === 'assert') this.errors.add(text);
    else if (type === 'warning') this.warnings.add(text);
  }

  #begin(request: Request): void {
    if (!AWAITED_TYPES.has(request.resourceType())) return;
    this.pending.add(request);
    this.started++;
    if (!request.isNavigationRequest()) return;
    try {
      this.#navigating.set(request, request.frame());
      if (!request.frame().parentFrame()) this.navigations++;
    } catch {
      // A new tab's first request comes before its frame.
    }
  }

  #end(request: Request): void {
    this.pending.delete(request);
    this.#navigating.delete(request);
    for (const check of this.#watchers) check();
  }

  #fail(request: Request, blockedHost: string | undefined): void {
    const isNeeded = AWAITED_TYPES.has(request.resourceType());
    const reason = blockedHost ? 'blocked' : (request.failure()?.errorText ?? 'failed');
    // Leaving a page aborts whatever it was loading.
    if (reason === 'net::ERR_ABORTED') return;
    keep(this.requests, { request, outcome: reason });
    if (blockedHost) {
      if (isNeeded) this.blockedHosts.add(blockedHost);
      return this.notes.add(`Requests to ${blockedHost} are blocked. Opening an address there asks the user.`);
    }
    this.serverIsDown ||= SERVER_IS_DOWN.test(reason) && isNeeded;
    this.#loadFailed(request, reason);
  }

  #loadFailed(request: Request, reason: string): void {
    // The browser asks for this by itself.
    if (request.url().endsWith('/favicon.ico')) return;
    this.errors.add(`${request.method()} ${clip(request.url(), 200)}: ${reason}`);
  }
}
