import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import writeAtomically from 'write-file-atomic';
import { z } from 'zod';
import { ProblemError } from '../../../shared/problems.ts';
import { VERSION_ACTIONS } from '../../../shared/profiles/api.ts';
import { bytesAt, hashOf } from '../files.ts';
import { historyFolder, namesIn } from '../layout.ts';

export const MOST_VERSIONS = 200;
export const MOST_BYTES = 20_000_000;
const RECORD = /^(\d+)\.json$/;

const hash = z.string().regex(/^[\da-f]{64}$/);
const changeSchema = z.object({
  /** From the home for a profile's file, so that the home can be moved. Otherwise absolute. */
  path: z.string(),
  /** Each is absent where there was no file. */
  before: hash.optional(),
  after: hash.optional(),
  /** What the file was a link to. */
  link: z.string().optional(),
  /** The real folder that a workspace's file was in. */
  folder: z.string().optional(),
});
const recordSchema = z.object({
  id: z.int(),
  at: z.number(),
  action: z.enum(VERSION_ACTIONS),
  profile: z.string().optional(),
  changes: z.array(changeSchema),
});
export type Change = z.infer<typeof changeSchema>;
export type VersionRecord = z.infer<typeof recordSchema>;

/** The history on disk: a small file for each version, and each old content once, by its hash. It needs the lock. */
export class Versions {
  readonly #folder: string;
  readonly #contents: string;

  constructor(home: string) {
    this.#folder = historyFolder(home);
    this.#contents = join(this.#folder, 'contents');
  }

  /** Latest first. One that is damaged hides no other. */
  all(): VersionRecord[] {
    return this.#ids().flatMap((id) => this.find(id) ?? []);
  }

  find(id: number): VersionRecord | undefined {
    try {
      return { ...recordSchema.parse(JSON.parse(readFileSync(this.#fileOf(id), 'utf8'))), id };
    } catch {
      return undefined;
    }
  }

  nextId(): number {
    return (this.#ids()[0] ?? 0) + 1;
  }

  save(record: VersionRecord): void {
    this.#write(this.#fileOf(record.id), JSON.stringify(record));
  }

  remove(id: number): void {
    rmSync(this.#fileOf(id), { force: true });
  }

  saveContent(bytes: Buffer): string {
    const name = hashOf(bytes);
    if (!bytesAt(join(this.#contents, name))?.equals(bytes)) this.#write(join(this.#contents, name), bytes);
    return name;
  }

  contentBefore({ path, before }: Change): Buffer | undefined {
    if (!before) return undefined;
    const bytes = bytesAt(join(this.#contents, before));
    if (!bytes || hashOf(bytes) !== before) throw new ProblemError('versionDamaged', { file: path });
    return bytes;
  }

  /** Gives a profile's versions to another name or, with none, forgets them. */
  reassign(from: string, to: string | undefined): void {
    for (const record of this.all().filter(({ profile }) => profile === from)) {
      if (to === undefined) this.remove(record.id);
      else this.save({ ...record, profile: to });
    }
  }

  /** Drops the oldest beyond the bounds. The latest always stays. */
  prune(): void {
    const needed = new Set<string>();
    let bytes = 0;
    for (const [index, id] of this.#ids().entries()) {
      const added = new Set(this.find(id)?.changes.flatMap(({ before }) => before ?? [])).difference(needed);
      for (const name of added) bytes += statSync(join(this.#contents, name), { throwIfNoEntry: false })?.size ?? 0;
      if (index > 0 && (index >= MOST_VERSIONS || bytes > MOST_BYTES)) this.remove(id);
      else for (const name of added) needed.add(name);
    }
    for (const name of namesIn(this.#contents)) if (!needed.has(name)) rmSync(join(this.#contents, name));
  }

  #ids(): number[] {
    const ids = namesIn(this.#folder).flatMap((name) => RECORD.exec(name)?.[1] ?? []);
    return ids.map(Number).sort((a, b) => b - a);
  }

  #fileOf(id: number): string {
    return join(this.#folder, `${id}.json`);
  }

  // An agent's `env` may hold a secret.
  #write(file: string, content: string | Buffer): void {
    mkdirSync(this.#contents, { recursive: true, mode: 0o700 });
    writeAtomically.sync(file, content, { mode: 0o600 });
  }
}
