import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '@parcel/watcher';
import PQueue from 'p-queue';
import { FileChangeType } from 'vscode-languageserver-protocol/node';
import { type Child, supervise } from '../desktop/child.ts';
import { listFiles } from '../files/ripgrep.ts';
import { watchTree } from '../files/watch-tree.ts';
import { languageIdOf } from './catalog.ts';
import { isCompileDatabase } from './compile-database.ts';
import { connect, type Link, uriOf } from './connection.ts';
import { Documents } from './documents.ts';
import { launchServer, ownFolderOf, type Site } from './launch.ts';

const START_MS = 120_000;
// One that answers nothing for this long is taken for hung, and is started again.
const WORK_MS = 90_000;
const INDEXING_MS = 20_000;
// The watch gathers events for 50 ms before it tells of them.
const WATCH_LAG_MS = 150;

const CHANGES = { create: FileChangeType.Created, update: FileChangeType.Changed, delete: FileChangeType.Deleted };

/** What a piece of work has to itself. */
export interface Session {
  site: Site;
  documents: Documents;
  request: Link['request'];
  /** Waits a while for the server's index. Resolves to whether it is whole. */
  indexed: () => Promise<boolean>;
}

/** One running language server, for one project. Once it has ended, the next use starts another. */
export class Server implements AsyncDisposable {
  readonly site: Site;
  /** Resolves when its process is gone, to a few words on why. */
  readonly ended: Promise<string>;
  /** Whether it has loaded the project. */
  isWarm = false;
  /** It ended because its project's settings changed, and not by a fault. */
  isOutdated = false;
  /** How long its last check of an edit took. */
  lastCheckMs = 0;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #stopping = new AbortController();
  readonly #session: Promise<Session>;
  readonly #changed = new Map<string, Event['type']>();
  #link?: Link;

  constructor(site: Site) {
    const { promise, resolve } = Promise.withResolvers<Session>();
    this.site = site;
    this.ended = this.#live(resolve);
    this.#session = this.#unlessEnded(promise);
    this.#session.catch(() => {});
  }

  /** Whether an edit may wait for its check. */
  answersWithin(ms: number): boolean {
    return this.isWarm && !this.#link?.isLoading() && this.lastCheckMs <= ms;
  }

  get isIdle(): boolean {
    return this.#queue.pending === 0;
  }

  /** Runs `work` once the server knows the files as they are. `commandAt` is when a command last ended. */
  use<T>(commandAt: number, work: (session: Session) => Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      const session = await this.#session;
      const hung = setTimeout(() => this.#stopping.abort('it stopped answering'), WORK_MS).unref();
      try {
        const lag = commandAt + WATCH_LAG_MS - performance.now();
        if (lag > 0) await sleep(lag);
        return await this.#unlessEnded(this.#catchUp(session).then(() => work(session)));
      } finally {
        clearTimeout(hung);
      }
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopping.abort('it was stopped');
    await this.ended;
  }

  #unlessEnded<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#stopping;
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const fail = (): void =>
      void this.ended.then((reason) => reject(new Error(`${this.site.kind.name} ended: ${reason}`)));
    if (signal.aborted) fail();
    signal.addEventListener('abort', fail);
    work
      .then(resolve, (error: unknown) => (signal.aborted ? undefined : reject(error)))
      .finally(() => signal.removeEventListener('abort', fail))
      .catch(() => {});
    return promise;
  }

  async #live(offer: (session: Session) => void): Promise<string> {
    const { site } = this;
    const { signal } = this.#stopping;
    const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));
    const slow = setTimeout(() => this.#stopping.abort('it did not start in time'), START_MS).unref();
    try {
      await using _watch = await watchTree(site.root, site.home, (events) => this.#hear(events));
      const sources = (await listFiles(site.root, signal)).lines.filter((path) => languageIdOf(site.kind, path));
      const process = await launchServer(site, sources);
      process.stdin.on('error', () => {});
      await using child: Child = supervise(process, () => process.kill('SIGKILL'));
      void child.ended.then((reason) => this.#stopping.abort(reason));
      const link = connect(process, site, (reason) => this.#stopping.abort(reason));
      using _rpc = { [Symbol.dispose]: () => link.rpc.dispose() };
      this.#link = link;
      this.#warm(link, sources).then(
        (session) => {
          clearTimeout(slow);
          this.isWarm = true;
          offer(session);
        },
        // A moment for the process's own last words.
        (error: Error) => setTimeout(() => this.#stopping.abort(error.message), 200).unref(),
      );
      await stopped;
    } catch (error) {
      this.#stopping.abort((error as Error).message);
    }
    clearTimeout(slow);
    // A copy of the workspace does not come back.
    if (site.workspace !== site.project.path)
      await rm(ownFolderOf(site), { recursive: true, force: true }).catch(() => {});
    return String(signal.reason);
  }

  /** Most servers load a project only once a file of it is open. */
  async #warm(link: Link & { ready: Promise<void> }, sources: string[]): Promise<Session> {
    const { site } = this;
    const documents = new Documents(link, site.kind);
    await link.ready;
    const sample =
      sources.toSorted().find((path) => /^(src|lib|app|packages)\//.test(path)) ?? sources.toSorted().at(-1);
    if (sample && (await documents.load(join(site.root, sample))) !== undefined)
      await documents.diagnose([join(site.root, sample)]).catch(() => {});
    // The first search by name builds an index, which should not be an agent's wait.
    link.rpc.sendRequest('workspace/symbol', { query: 'main' }).catch(() => {});
    return {
      site,
      documents,
      request: link.request,
      async indexed() {
        for (const began = performance.now(); link.isBusy() && performance.now() - began < INDEXING_MS;)
          await sleep(25);
        return !link.isBusy();
      },
    };
  }

  #hear(events: Event[]): void {
    for (const { path, type } of events) {
      // The server has a copy of it.
      this.isOutdated ||= this.site.kind.name === 'clangd' && isCompileDatabase(path);
      if (this.isOutdated) this.#stopping.abort('its compile database changed');
      this.#changed.set(path, type === 'update' ? (this.#changed.get(path) ?? type) : type);
    }
  }

  async #catchUp({ documents }: Session): Promise<void> {
    const changes = [...this.#changed].map(([path, type]) => ({ uri: uriOf(path), type: CHANGES[type] }));
    const closed = [...this.#changed.keys()].filter((path) => !documents.paths.includes(path));
    this.#changed.clear();
    if (changes.length > 0) await this.#link?.rpc.sendNotification('workspace/didChangeWatchedFiles', { changes });
    if (closed.length > 0) documents.noteChange();
    // clangd's index hears of a change only if the file is opened.
    const unindexed =
      this.site.kind.name === 'clangd' ? closed.filter((path) => languageIdOf(this.site.kind, path)).slice(0, 12) : [];
    await documents.refresh();
    for (const path of unindexed) await documents.load(path);
    if (unindexed.length > 0) await documents.diagnose(unindexed);
  }
}
