import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Diagnostic,
  FullDocumentDiagnosticReport,
  PublishDiagnosticsParams,
} from 'vscode-languageserver-protocol/node';
import { readText } from '../files/workspace-file.ts';
import { languageIdOf, type ServerKind } from './catalog.ts';
import { type Link, pathOf, uriOf } from './connection.ts';

const MOST_OPEN = 24;
const POLL_MS = 10;
// Some servers publish a file's problems in two goes.
const SETTLE_MS = 40;
// And some say nothing of a file that has none.
const SILENCE_MS = 8000;
const LOADING_MS = 60_000;

interface Open {
  text: string;
  version: number;
  /** How many changes to any file the server had been told of when this text was sent. */
  sentAt: number;
  published?: { diagnostics: Diagnostic[]; at: number };
}

export const textOnDisk = (path: string): Promise<string | undefined> =>
  readText(path).then(
    ({ text }) => text,
    () => undefined,
  );

/** The files that a server has open, and their diagnostics, whether it pushes them or is asked. One caller at a time. */
export class Documents {
  readonly #link: Link;
  readonly #kind: ServerKind;
  /** Least recently used first. */
  readonly #open = new Map<string, Open>();
  #versions = 0;
  #changes = 0;
  #namesVersions = false;

  constructor(link: Link, kind: ServerKind) {
    this.#link = link;
    this.#kind = kind;
    link.rpc.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, version, diagnostics }: PublishDiagnosticsParams) => {
        const open = this.#open.get(pathOf(uri));
        this.#namesVersions ||= Boolean(version);
        // Closing clears a file's diagnostics with no version, which must not pass for the answer to opening it again.
        if (open && (!this.#namesVersions || version === open.version))
          open.published = { diagnostics, at: performance.now() };
      },
    );
  }

  get paths(): string[] {
    return [...this.#open.keys()].toReversed();
  }

  /** For a file that is not open, and that the server has been told of. */
  noteChange(): void {
    this.#changes++;
  }

  /** Gives the server this text for a file, whatever is on disk. */
  async set(path: string, text: string): Promise<void> {
    const open = this.#open.get(path);
    this.#open.delete(path);
    if (open?.text === text) return void this.#open.set(path, open);
    const textDocument = { uri: uriOf(path), version: ++this.#versions };
    this.#open.set(path, { text, version: textDocument.version, sentAt: open ? ++this.#changes : this.#changes });
    const { rpc } = this.#link;
    if (open) return rpc.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
    const languageId = languageIdOf(this.#kind, path);
    await rpc.sendNotification('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } });
  }

  /** Opens a file as it is on disk. Resolves to its text, or to nothing if it is gone. */
  async load(path: string): Promise<string | undefined> {
    const text = await textOnDisk(path);
    await (text === undefined ? this.#close(path) : this.set(path, text));
    return text;
  }

  /** Brings every open file level with the disk, and closes those that have not been used for longest. */
  async refresh(): Promise<void> {
    for (const path of this.paths.slice(MOST_OPEN)) await this.#close(path);
    for (const path of this.paths.toReversed()) await this.load(path);
  }

  /** Of files that are open, as things stand for the server now. */
  async diagnose(paths: string[]): Promise<Map<string, Diagnostic[]>> {
    const { request, pulls } = this.#link;
    await this.#awaitLoaded();
    if (!pulls()) await this.#awaitPublished(paths);
    const found = paths.map(async (path): Promise<[string, Diagnostic[]]> => {
      const published = this.#open.get(path)?.published?.diagnostics ?? [];
      if (!pulls()) return [path, published];
      const report = await request<FullDocumentDiagnosticReport>('textDocument/diagnostic', {
        textDocument: { uri: uriOf(path) },
      });
      return [path, report?.items ?? []];
    });
    return new Map(await Promise.all(found));
  }

  /** Until then it would find no error at all, or one in every import. */
  async #awaitLoaded(): Promise<void> {
    for (const began = performance.now(); this.#link.isLoading(); await sleep(POLL_MS, undefined, { ref: false }))
      if (performance.now() - began > LOADING_MS) throw new Error(`${this.#kind.name} is still loading the project.`);
  }

  /** A server need not publish again for a file that did not change itself. Opened anew, it does. */
  async #awaitPublished(paths: string[]): Promise<void> {
    const stale = [...this.#open].filter(([path, { sentAt }]) => paths.includes(path) && sentAt < this.#changes);
    for (const [path, { text }] of stale) {
      await this.#close(path);
      await this.set(path, text);
    }
    const began = performance.now();
    const isSettled = (path: string): boolean => {
      const open = this.#open.get(path);
      return !open || performance.now() - (open.published?.at ?? Infinity) > SETTLE_MS;
    };
    while (!paths.every(isSettled) && !this.#link.pulls() && performance.now() - began < SILENCE_MS)
      await sleep(POLL_MS, undefined, { ref: false });
  }

  async #close(path: string): Promise<void> {
    if (this.#open.delete(path))
      await this.#link.rpc.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }
}
