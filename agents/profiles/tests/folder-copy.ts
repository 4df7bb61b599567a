import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync, readFileSync } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, symlink, utimes } from 'node:fs/promises';
import { devNull } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, ProblemError } from '../../../shared/problems.ts';
import { findGit, runGit } from '../../checkpoints/git.ts';
import { errorCode, isInside, realPath } from '../../files/real-path.ts';
import { listFiles } from '../../files/ripgrep.ts';

/** Whether git, run in the copy, would be led by this entry to a repository or work tree of the user's. */
function leadsOut(path: string, kind: 'folder' | 'file' | 'link', root: string): boolean {
  if (basename(path) === 'worktrees') return basename(dirname(path)) === '.git';
  if (basename(path) !== '.git' || kind === 'folder') return false;
  const store = kind === 'file' ? /^gitdir: (.*)/.exec(readFileSync(path, 'utf8'))?.[1] : undefined;
  return !store || isAbsolute(store) || !isInside(root, resolve(dirname(path), store));
}

/** Copies all but `leftOut`, sockets and pipes. No link in the copy leads back into the original. */
export async function copyFolder(root: string, to: string, leftOut: string[], signal: AbortSignal): Promise<void> {
  const inCopy = (path: string): string => join(to, relative(root, path));

  async function copy(path: string): Promise<void> {
    signal.throwIfAborted();
    const stats = await lstat(path);
    const kind = stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : stats.isSymbolicLink() && 'link';
    if (!kind || leftOut.includes(path) || leadsOut(path, kind, root)) return;
    if (kind === 'folder') {
      await mkdir(inCopy(path), { recursive: true });
      for (const name of await readdir(path)) await copy(join(path, name)).catch(unlessGone);
    } else if (kind === 'file') {
      await copyFile(path, inCopy(path), constants.COPYFILE_FICLONE);
      // Build tools go by these.
      await utimes(inCopy(path), stats.atime, stats.mtime);
    } else {
      const written = await readlink(path);
      const named = resolve(dirname(path), written);
      const target = isInside(root, named) || !existsSync(named) ? named : realPath('/', named);
      const isOwn = isInside(root, target);
      await symlink(isOwn ? relative(dirname(path), target) || '.' : target, inCopy(path));
    }
  }

  await copy(root).catch((error: unknown) => {
    throw signal.aborted ? error : new ProblemError('profileTestNoCopy', { path: root, detail: messageOf(error) });
  });
}

function unlessGone(error: unknown): void {
  if (errorCode(error) !== 'ENOENT') throw error;
}

/** Git with none of the user's hooks or variables, on this folder's own repository and no other. */
async function git(folder: string, env: NodeJS.ProcessEnv, commit: string, args: string[]): Promise<string> {
  const own = ['--git-dir', join(folder, '.git'), '--work-tree', folder];
  const quiet = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false', '-c', 'submodule.recurse=false'];
  const plain = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('GIT_')));
  const { out } = await runGit(findGit(env, folder), [...own, ...quiet, ...args], { cwd: folder, env: plain }).catch(
    (error: unknown) => {
      throw new ProblemError('profileTestNoCommit', { commit, detail: messageOf(error) });
    },
  );
  return out.toString().trim();
}

export async function resolveCommit(folder: string, env: NodeJS.ProcessEnv, commit: string): Promise<string> {
  if (!(await lstat(join(folder, '.git')).catch(() => undefined))?.isDirectory())
    throw new ProblemError('profileTestNoRepository', { path: folder });
  return git(folder, env, commit, ['rev-parse', '--verify', '--end-of-options', `${commit}^{commit}`]);
}

/** Ignored files, such as installed packages, stay. */
export async function setBack(copy: string, env: NodeJS.ProcessEnv, id: string): Promise<void> {
  await git(copy, env, id, ['checkout', '--quiet', '--force', '--detach', id]);
  await git(copy, env, id, ['clean', '--quiet', '--force', '-d']);
}

/** A short hash for each file that is not ignored. */
export async function fingerprint(folder: string, signal: AbortSignal): Promise<Record<string, string>> {
  const hashes: [string, string][] = [];
  for (const path of (await listFiles(folder, signal)).lines.sort()) {
    const hash = createHash('sha256');
    // A name with a line break in it is listed in pieces.
    await pipeline(createReadStream(join(folder, path)), hash, { signal }).catch(unlessGone);
    hashes.push([path, hash.digest('hex').slice(0, 16)]);
  }
  return Object.fromEntries(hashes);
}
