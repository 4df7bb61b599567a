import { AsyncLocalStorage } from 'node:async_hooks';
import { dirname, isAbsolute, resolve } from 'node:path';
import { shortPath } from '../../files/real-path.ts';
import { bytesAt, hashOf } from '../files.ts';
import { isOfProfile, linkAt, readState, Shelf } from '../layout.ts';
import { exclusively } from '../lock.ts';
import { type Change, type VersionRecord, Versions } from './versions.ts';

const current = new AsyncLocalStorage<Keeper>();

export function hashAt(file: string): string | undefined {
  const bytes = bytesAt(file);
  return bytes && hashOf(bytes);
}

/** Gathers one version. */
export class Keeper {
  readonly #home: string;
  readonly #versions: Versions;
  readonly #id: number;
  #profile: string;
  #action?: VersionRecord['action'];
  #changes: Change[] = [];
  #absorbed?: number;

  constructor(home: string) {
    this.#home = home;
    this.#versions = new Versions(home);
    this.#id = this.#versions.nextId();
    this.#profile = readState(home).inUse;
  }

  /** To be called before each file is changed. It is on disk at once, in case of a crash. */
  keep(file: string): void {
    const path = this.#pathOf(file);
    if (this.#changes.some((change) => change.path === path)) return;
    const shelf = new Shelf(this.#home, this.#profile);
    const bytes = bytesAt(shelf.content(file));
    const before = bytes && this.#versions.saveContent(bytes);
    const folder = isAbsolute(path) ? dirname(shelf.content(file)) : undefined;
    this.#changes.push({ path, before, after: before, link: linkAt(shelf.entry(file)), folder });
    this.#save();
  }

  /** A rename follows the save that gave `file` its new name, and the two are taken back as one. */
  asRenameOf(file: string): void {
    this.#action = 'rename';
    const path = this.#pathOf(file);
    const latest = this.#versions.all().find(({ changes }) => changes.some((change) => change.path === path));
    const [change, ...others] = latest?.action === 'edit' ? latest.changes : [];
    if (!latest || !change || others.length > 0 || change.after !== hashAt(file)) return;
    if (latest.profile !== undefined && latest.profile !== this.#profile) return;
    this.#changes.push(change);
    this.#absorbed = latest.id;
  }

  asRollBackIn(profile = this.#profile): void {
    this.#action = 'rollBack';
    this.#profile = profile;
  }

  finish(): void {
    if (this.#changes.length === 0) return;
    const shelf = new Shelf(this.#home, this.#profile);
    this.#changes = this.#changes
      .map((change) => ({ ...change, after: hashAt(shelf.content(resolve(this.#home, change.path))) }))
      .filter(({ before, after }) => before !== after);
    if (this.#changes.length > 0) this.#save();
    else this.#versions.remove(this.#id);
    if (this.#absorbed !== undefined) this.#versions.remove(this.#absorbed);
    this.#versions.prune();
  }

  #pathOf(file: string): string {
    return isOfProfile(this.#home, file) ? shortPath(this.#home, file) : file;
  }

  #save(): void {
    const changes = this.#changes;
    const lacks = (side: 'before' | 'after'): boolean => changes.every((change) => !change[side]);
    this.#versions.save({
      id: this.#id,
      at: Date.now(),
      action: this.#action ?? (lacks('before') ? 'create' : lacks('after') ? 'delete' : 'edit'),
      profile: changes.some(({ path }) => !isAbsolute(path)) ? this.#profile : undefined,
      changes,
    });
  }
}

/** Makes all that `work` changes one version, and holds off any switch meanwhile. Within another, it joins that one. */
export function asOneVersion<T>(home: string, work: (keeper: Keeper) => T | Promise<T>): Promise<T> {
  const outer = current.getStore();
  if (outer) return Promise.try(work, outer) as Promise<T>;
  return exclusively(home, async () => {
    const keeper = new Keeper(home);
    try {
      return await current.run(keeper, work, keeper);
    } finally {
      keeper.finish();
    }
  });
}
