import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { posix } from 'node:path';
import type { Transition } from '../../shared/undo.ts';
import { look, obstacleAbove, statsOf, versionIn } from './disk.ts';
import { foldersAbove, onDisk } from './names.ts';
import { batches, paced } from './pace.ts';
import { type Masks, privateFiles } from './private-files.ts';
import { ABSENT, type Contents, isPlainFile, modeOf, MODES } from './versions.ts';

const FILES_IN_MEMORY = 200;

/**
 * Brings files of `folder` from `before` to `after`. Resolves to the paths left alone, because they had changed again
 * or could not be written. A folder that is left empty goes too, if it was made after `foldersSince`.
 */
export async function applyTransitions(
  contents: Contents,
  folder: string,
  transitions: Transition[],
  foldersSince: number,
): Promise<Set<string>> {
  const failed = new Set<string>();
  const masks = await privateFiles(contents.repository);
  function attempt({ path, before, after }: Transition, change: () => void): void {
    try {
      const today = versionIn(look(folder, path));
      // A hard link has changed along with its other name.
      if (today === after) return;
      if (today !== before || obstacleAbove(folder, path)) failed.add(path);
      else change();
    } catch {
      failed.add(path);
    }
  }

  // Deletions come first, since a file may be taking the place of a folder, or the reverse.
  const deletions = transitions.filter(({ after }) => after === ABSENT);
  await paced(deletions, (file) => attempt(file, () => fs.unlinkSync(onDisk(folder, file.path))));
  const writes = transitions.filter(({ after }) => after !== ABSENT);
  for (const batch of batches(writes, FILES_IN_MEMORY)) {
    const read = await contents.read(batch.map(({ after }) => after));
    await paced(batch, (file) => attempt(file, () => put(folder, file, read(file.after), masks)));
  }
  const emptied = new Set(deletions.flatMap(({ path }) => (failed.has(path) ? [] : foldersAbove(path))));
  await paced(
    [...emptied].sort((a, b) => b.length - a.length),
    (path) => removeIfNew(folder, path, foldersSince),
  );
  return failed;
}

function put(folder: string, { path, before, after }: Transition, bytes: Buffer, masks: Masks): void {
  const file = onDisk(folder, path);
  const stats = statsOf(folder, path);
  if (stats?.isDirectory()) removeEmptyTree(folder, path);
  for (const above of foldersAbove(path).toReversed())
    fs.mkdirSync(onDisk(folder, above), { recursive: true, mode: 0o777 & ~(masks.get(above) ?? 0) });
  const kept = stats && isPlainFile(before) && isPlainFile(after) ? stats : undefined;
  const runs = modeOf(after) === MODES.program;
  const permissions = (mode: number): number => {
    if (modeOf(before) === modeOf(after)) return mode;
    return runs ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  };
  if (kept && kept.nlink > 1) {
    // Replacing it would part it from its other names.
    fs.writeFileSync(file, bytes);
    fs.chmodSync(file, permissions(kept.mode));
    return;
  }
  // Written beside it first, so that a full disk or a kill leaves no half of a file.
  const draft = onDisk(folder, posix.join(posix.dirname(path), `.cadre-${randomUUID()}`));
  try {
    if (modeOf(after) === MODES.link) fs.symlinkSync(bytes, draft);
    else
      fs.writeFileSync(draft, bytes, {
        flag: 'wx',
        mode: permissions(0o666) & ~(kept ? 0o077 : (masks.get(path) ?? 0)),
      });
    if (kept && process.getuid?.() === 0) fs.chownSync(draft, kept.uid, kept.gid);
    if (kept) fs.chmodSync(draft, permissions(kept.mode));
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** Throws if it holds anything but folders. */
function removeEmptyTree(folder: string, path: string): void {
  for (const entry of fs.readdirSync(onDisk(folder, path), { withFileTypes: true }))
    if (entry.isDirectory()) removeEmptyTree(folder, `${path}/${entry.name}`);
  fs.rmdirSync(onDisk(folder, path));
}

function removeIfNew(folder: string, path: string, since: number): void {
  try {
    if ((statsOf(folder, path)?.birthtimeMs ?? 0) >= since) fs.rmdirSync(onDisk(folder, path));
  } catch {
    // It holds something else.
  }
}
