import { constants, copyFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { MAX_DEFINITION_BYTES } from '../../shared/limits.ts';
import type { FileDifference } from '../../shared/profiles/api.ts';
import { errorCode, shortPath } from '../files/real-path.ts';
import { decodeText } from '../files/text.ts';
import { namesIn, PARTS, Shelf } from './layout.ts';

export const hashOf = (content: Buffer | string): string => hash('sha256', content);

export function bytesAt(file: string): Buffer | undefined {
  return kindOf(file) === 'file' ? readFileSync(file) : undefined;
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Where each file of a profile is, by its path from the home. Links are followed. */
export function filesOf(home: string, profile: string): Map<string, string> {
  const shelf = new Shelf(home, profile);
  function walk(path: string, above: string[]): [string, string][] {
    const content = shelf.content(path);
    const kind = kindOf(content);
    if (kind === 'file') return [[shortPath(home, path), content]];
    if (!kind || above.includes(content)) return [];
    return namesIn(content).flatMap((name) => (name === '.git' ? [] : walk(join(path, name), [...above, content])));
  }
  return new Map(PARTS.flatMap((part) => walk(join(home, part), [home])));
}

/** The copy has files where the profile has links, so that a change to it never reaches the original. */
export function copyProfile(home: string, profile: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const [path, file] of filesOf(home, profile)) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    copyFileSync(file, join(to, path), constants.COPYFILE_EXCL);
  }
}

async function shown(bytes: Buffer | undefined): Promise<string | undefined> {
  if (!bytes) return undefined;
  const text = bytes.length > MAX_DEFINITION_BYTES ? '\0' : (await decodeText(bytes)).text;
  return text.includes('\0') ? `sha256 ${hashOf(bytes)}\n` : text;
}

export async function differences(
  sides: { path: string; before?: Buffer; after?: Buffer }[],
): Promise<FileDifference[]> {
  const unlike = sides.filter(({ before, after }) => (before && after ? !before.equals(after) : before !== after));
  return Promise.all(
    unlike.map(async ({ path, before, after }) => ({ path, before: await shown(before), after: await shown(after) })),
  );
}
