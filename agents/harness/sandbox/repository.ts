import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../../files/real-path.ts';
import { entryAt, existing } from './mounts.ts';

export interface Repository {
  /** The top of the work tree, which holds `.git`. */
  top: string;
  /** Holds the objects, the hooks and the configuration. For a linked worktree it lies elsewhere. */
  store: string;
}

const lineOf = (file: string): string => (entryAt(file)?.isFile() ? readFileSync(file, 'utf8').trim() : '');

/**
 * The repository that `folder` belongs to. Its store becomes writable and a command may have written the `.git` file,
 * so such a file counts only if the repository that it names agrees.
 */
export function repositoryOf(folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  const entry = entryAt(dotGit);
  if (entry?.isDirectory()) return { top: folder, store: dotGit };
  const above = (): Repository | undefined => (dirname(folder) === folder ? undefined : repositoryOf(dirname(folder)));
  if (!entry) return above();

  const named = /^gitdir: (.+)/.exec(lineOf(dotGit))?.[1];
  const gitDir = named && existing(resolve(folder, named));
  if (!gitDir || isInside(folder, gitDir)) return undefined;
  if (basename(dirname(gitDir)) === 'worktrees' && existing(resolve(gitDir, lineOf(join(gitDir, 'gitdir')))) === dotGit)
    return { top: folder, store: dirname(dirname(gitDir)) };
  const parent = above();
  return parent && isInside(join(parent.store, 'modules'), gitDir) ? { top: folder, store: gitDir } : undefined;
}

function foldersIn(folder: string): string[] {
  if (!entryAt(folder)?.isDirectory()) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** The stores of the repositories directly within a folder. */
export const projectStoresIn = (folder: string): string[] =>
  foldersIn(folder)
    .map((project) => join(project, '.git'))
    .filter((store) => entryAt(store)?.isDirectory());

/** What in a store decides which programs git runs, for its worktrees and submodules too. Not all of it exists. */
export function controlsOf(store: string): string[] {
  const ofSubmodules = (folder: string): string[] =>
    foldersIn(folder).flatMap((inner) => (entryAt(join(inner, 'HEAD')) ? controlsOf(inner) : ofSubmodules(inner)));
  return [
    ...['hooks', 'config', 'config.worktree'].map((name) => join(store, name)),
    ...foldersIn(join(store, 'worktrees')).flatMap((worktree) =>
      ['commondir', 'gitdir', 'config.worktree'].map((name) => join(worktree, name)),
    ),
    ...ofSubmodules(join(store, 'modules')),
  ];
}
