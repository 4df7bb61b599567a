// The files that an entry is about, by which it is later known to be stale.
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { isInside, realPath, shortPath } from '../files/real-path.ts';

const MOST_FILES = 8;
const LARGEST_READ = 1_000_000;
const PATH_LIKE = /[\w@~.()[\]\p{L}/-]*[./][\w@~.()[\]\p{L}/-]+|\b[A-Z]\w*file\b/gu;
// Chinese runs on with no space before or after a path.
const PLAIN_PATH = /[\w@./-]*[./][\w@./-]*\w/g;

/** Nothing for what is no file of the project. */
function fingerprint(project: string, name: string): [short: string, hash: string] | undefined {
  try {
    const path = realPath(project, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || !isInside(project, path)) return undefined;
    const content = stats.size > LARGEST_READ ? `${stats.size} ${stats.mtimeMs}` : readFileSync(path);
    // Short, so that it tells of a change and nothing of a small secret file.
    return [shortPath(project, path), hash('sha1', content).slice(0, 6)];
  } catch {
    return undefined;
  }
}

export const fingerprints = (project: string, names: string[]): Record<string, string> =>
  Object.fromEntries(
    [...new Set(names)]
      .values()
      .map((name) => fingerprint(project, name))
      .filter((each) => each !== undefined)
      .take(MOST_FILES),
  );

export const pathsIn = (text: string): string[] =>
  [PATH_LIKE, PLAIN_PATH]
    .flatMap((pattern) => text.match(pattern) ?? [])
    .map((name) => name.replace(/\.+$/, ''))
    .slice(0, 60);

export const changedAmong = (project: string, files: Record<string, string>): string[] =>
  Object.keys(files).filter((name) => fingerprint(project, name)?.[1] !== files[name]);
