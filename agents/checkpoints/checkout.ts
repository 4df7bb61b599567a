import { copyFile, mkdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Transition } from '../../shared/undo.ts';
import { obstacleAbove, statsOf } from './disk.ts';
import { GIT_ATTRIBUTES, GIT_CONFIG, type Repository, writeAll } from './repository.ts';
import { type Checkpoint, indexOf, withIndex } from './snapshot.ts';
import { ABSENT, MODES, versionOf } from './versions.ts';

// Ignored folders that are linked into a copy. Build output is not, or the agents' builds would meet.
const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];
const IDENTITY = ['-c', 'user.name=Cadre', '-c', 'user.email=cadre@localhost'];

/** Makes `folder` hold a snapshot of `from`, as a repository of its own with that one commit. */
export async function checkOut(
  repository: Repository,
  { tree, unheld }: Checkpoint,
  { from, folder, signal }: { from: string; folder: string; signal: AbortSignal },
): Promise<void> {
  // Only the user may look: a copy holds files such as .env, without their permissions.
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await withIndex(repository, folder, (index) =>
    repository.git(['read-tree', '--reset', '-u', tree], { folder, index, signal }),
  );

  const links = unheld.filter((path) => path.endsWith('/') && DEPENDENCY_FOLDERS.includes(basename(path)));
  for (const path of links.map((linked) => linked.slice(0, -1))) {
    if (obstacleAbove(folder, path) || statsOf(folder, path)) continue;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await symlink(join(from, path), join(folder, path), 'junction');
  }

  // It has its own objects, since a sandbox hides Cadre's. The agent can write to it, so the host never runs git in it.
  const own = join(folder, '.git');
  await rm(own, { recursive: true, force: true });
  await mkdir(join(own, 'objects', 'pack'), { recursive: true });
  const commit = await repository.id([...IDENTITY, 'commit-tree', '-m', 'The workspace as it was copied', tree]);
  const packing = ['pack-objects', '--revs', '--quiet', '--window=0', join(own, 'objects', 'pack', 'pack')];
  await repository.git(packing, { input: `${commit}\n`, signal });
  await copyFile(indexOf(repository, folder), join(own, 'index'));
  await writeAll(own, {
    HEAD: 'ref: refs/heads/copy\n',
    'refs/heads/copy': `${commit}\n`,
    config: GIT_CONFIG,
    'info/attributes': GIT_ATTRIBUTES,
    'info/exclude': [...new Set(links.map((path) => `${basename(path)}\n`))].join(''),
  });
}

/** Whether this is one of the links that `checkOut` made, rather than the agent's work. */
export function isDependencyLink(from: string, { path, before, after }: Transition): boolean {
  return before === ABSENT && after === versionOf(MODES.link, Buffer.from(join(from, path)));
}
