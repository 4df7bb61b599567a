import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { isInside } from '../../files/real-path.ts';

/** Where two name the same path, the later in this list wins. */
const KINDS = ['read', 'write', 'device', 'protect', 'hide'] as const;

export interface Mount {
  /** `protect` is `read` for something within a writable folder. `hide` leaves an empty folder. */
  kind: (typeof KINDS)[number];
  path: string;
  /** What appears at `path`, when that is not the thing itself. */
  source?: string;
}

/** Nothing for a path that is missing or out of reach. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The real path of something that exists. */
export function existing(path: string): string | undefined {
  try {
    return entryAt(path) && realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export const outermostFirst = (mounts: Mount[]): Mount[] =>
  mounts.toSorted((a, b) => a.path.length - b.path.length || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));

/** The mount that decides what is seen at `path`. */
export const mountOver = (mounts: Mount[], path: string): Mount | undefined =>
  outermostFirst(mounts.filter((mount) => isInside(mount.path, path))).at(-1);

/** A mount point cannot be renamed, but a folder above it can, and then be replaced. So those become mount points. */
export function pins(mounts: Mount[]): Mount[] {
  const folders = new Set<string>();
  for (const { kind, path } of mounts) {
    if (kind !== 'protect' && kind !== 'hide') continue;
    const over = mountOver(mounts, dirname(path));
    if (over?.kind !== 'write' || over.source) continue;
    for (let folder = dirname(path); folder !== over.path; folder = dirname(folder)) folders.add(folder);
  }
  return [...folders].map((path) => ({ kind: 'write', path }));
}
