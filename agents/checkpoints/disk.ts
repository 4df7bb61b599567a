import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import type { Version } from '../../shared/undo.ts';
import { foldersAbove, onDisk } from './names.ts';
import { ABSENT, MODES, UNHELD, versionOf } from './versions.ts';

export const MAX_FILE_BYTES = 20_000_000;

/** A file as it was found. The hash waits until `versionIn`, since a tool call should not pay for it. */
export type Found = { stats?: Stats } & ({ mode: string; bytes: Buffer } | { version: Version; bytes?: undefined });

export const versionIn = (found: Found): Version => (found.bytes ? versionOf(found.mode, found.bytes) : found.version);

export function statsOf(folder: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(folder, path), { throwIfNoEntry: false });
  } catch {
    // A file stands where a folder of the path was, or a folder may not be entered.
    return undefined;
  }
}

/** The highest folder of `path` that is now a file or a link. Nothing is read or written through it. */
export function obstacleAbove(folder: string, path: string): string | undefined {
  return foldersAbove(path).findLast((above) => statsOf(folder, above)?.isDirectory() === false);
}

/** A folder counts as absent, as it does for git. */
export function look(folder: string, path: string): Found {
  const stats = obstacleAbove(folder, path) ? undefined : statsOf(folder, path);
  if (!stats || stats.isDirectory()) return { version: ABSENT };
  try {
    const file = onDisk(folder, path);
    if (stats.isSymbolicLink()) return { stats, mode: MODES.link, bytes: readlinkSync(file, 'buffer') };
    if (stats.isFile() && stats.size <= MAX_FILE_BYTES)
      return { stats, mode: stats.mode & 0o100 ? MODES.program : MODES.file, bytes: readFileSync(file) };
  } catch {
    // What cannot be read cannot be held.
  }
  return { stats, version: UNHELD };
}
