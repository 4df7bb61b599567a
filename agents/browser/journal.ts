import type { BrowserContext, Request } from 'playwright';
import type { Network } from './network.ts';
import { clip } from './text.ts';

const MAX_ENTRIES = 10;
const MAX_ENTRY_CHARACTERS = 300;
/** Requests that an action's effect may be waiting for. */
const AWAITED_TYPES = new Set(['document', 'fetch', 'xhr', 'script', 'stylesheet']);
const SERVER_IS_DOWN = /ERR_(CONNECTION_|TUNNEL_|EMPTY_RESPONSE|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE)/;

/** Distinct lines with their counts, of bounded size however much a page logs. */
class Tally {
  readonly #counts = new Map<string, number>();
  #dropped = 0;

  add(text: string): void {
    const line = clip(text, MAX_ENTRY_CHARACTERS);
    const count = this.#counts.get(line) ?? 0;
    if (count === 0 && this.#counts.size >= MAX_ENTRIES) this.#dropped++;
    else this.#counts.set(line, count + 1);
  }

  peek(): string[] {
    const lines = [...this.#counts].map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
    return this.#dropped > 0 ? [...lines, `and ${this.#dropped} more`] : lines;
  }

  take(): string[] {
    const lines = this.peek();
    this.#counts.clear();
    this.#dropped = 0;
    return lines;
  }
}

/** What happened in an agent's pages since it was last told. */
export class Journal {
  readonly errors = new Tally();
  /** Dialogs, tabs and the like. */
  readonly notes = new Tally();
  /** The requests since `beginAction` that have not ended. */
  readonly pending = new Set<Request>();
  /** Whether a request since `beginAction` found no server. */
  serverIsDown = false;
  /** The hosts that a page needed since `beginAction`, and was kept from. */
  readonly blockedHosts = new Set<string>();

  beginAction(): void {
    this.blockedHosts.clear();
    this.pending.clear();
    this.serverIsDown = false;
  }

  watch(context: BrowserContext, network: Network): void {
    context.on('console', (message) => {
      // Chromium's line about a failed load does not say which. Those are reported below.
      if (message.type() !== 'error' || message.text().startsWith('Failed to load resource')) return;
      this.errors.add(message.text());
    });
    context.on('weberror', (thrown) => {
      const { name, message, stack = '' } = thrown.error();
      const place = /\n\s+at .*?([^/\s(]+:\d+):\d+/.exec(stack)?.[1];
      this.errors.add(`Uncaught ${name ? `${name}: ` : ''}${message}${place ? ` (${place})` : ''}`);
    });
    context.on('request', (request) => {
      if (AWAITED_TYPES.has(request.resourceType())) this.pending.add(request);
    });
    context.on('response', (response) => {
      if (response.status() >= 400) this.#loadFailed(response.request(), String(response.status()));
    });
    context.on('requestfinished', (request) => this.pending.delete(request));
    context.on('requestfailed', (request) => {
      this.pending.delete(request);
      const host = network.blockedHostOf(request.url());
      if (host) {
        if (AWAITED_TYPES.has(request.resourceType())) this.blockedHosts.add(host);
        return this.notes.add(`Requests to ${host} are blocked. Opening an address there asks the user.`);
      }
      const reason = request.failure()?.errorText ?? 'failed';
      this.serverIsDown ||= SERVER_IS_DOWN.test(reason) && AWAITED_TYPES.has(request.resourceType());
      // Leaving a page aborts whatever it was loading.
      if (reason !== 'net::ERR_ABORTED') this.#loadFailed(request, reason);
    });
  }

  #loadFailed(request: Request, reason: string): void {
    this.errors.add(`${request.method()} ${clip(request.url(), 200)}: ${reason}`);
  }
}
