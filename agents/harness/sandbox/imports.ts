import { sep } from 'node:path';
import { furtherSourcesOf, importPathsIn, wasWrittenSince } from '../../definitions/guarded.ts';
import { isInside } from '../../files/real-path.ts';
import { entryAt, existing } from './mounts.ts';

export interface ImportPaths {
  present: string[];
  /** No mount can guard these, short of putting other tools' folders in every workspace. */
  vacant: string[];
  /** When that was so. */
  at: number;
}

/** The files of other tools that decide agents' rights, as far as they are in what a command can write. */
export function importPaths(workspace: string, writable: string[]): ImportPaths {
  const isWritable = (path: string): boolean => writable.some((own) => isInside(own, path) || isInside(path, own));
  const paths: ImportPaths = { present: [], vacant: [], at: performance.now() };
  const covered = writable.includes(workspace);
  for (const path of [...importPathsIn(workspace), ...furtherSourcesOf(workspace)]) {
    const real = existing(path);
    if (real && isWritable(real)) paths.present.push(real);
    else if (!entryAt(path) && path.startsWith(workspace + sep) && (covered || isWritable(path)))
      paths.vacant.push(path);
  }
  return paths;
}

/** Those of `vacant` that have appeared, other than through a file tool, whose call the user had to approve. */
export const appeared = ({ vacant, at }: ImportPaths): string[] =>
  vacant.filter((path) => entryAt(path) && !wasWrittenSince(path, at));
