import { accessSync, constants, type Stats } from 'node:fs';
import { link, rename, rm, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import type { Transition, Version } from '../../shared/undo.ts';
import { MAX_FILE_BYTES, statsOf } from './disk.ts';
import { asFields, fieldsOf, foldersAbove, onDisk } from './names.ts';
import { batches, paced } from './pace.ts';
import { type Masks, notePrivate, rememberPrivate } from './private-files.ts';
import type { Repository } from './repository.ts';
import { ABSENT, UNHELD } from './versions.ts';

const MAX_IGNORED_BYTES = 1_000_000;
const MAX_FILES = 300_000;
const MAX_NEW_BYTES = 2e9;
// From here on one pack is several times quicker to write than a file for each object.
const PACKED_FROM = 500;
// Git looks for each file among all that it has put in the pack so far.
const FILES_PER_PACK = 10_000;
const STAND_IN = '.cadre-entry';
const STATUS = 'status --porcelain -z -uall --ignored=matching --no-renames --ignore-submodules=all'.split(' ');

export interface Checkpoint {
  tree: string;
  /** What the tree leaves out. Folders end in a slash. */
  unheld: string[];
  began: number;
}

export interface Snapshot extends Checkpoint {
  /** Those that hold a file of the tree. */
  folders: Set<string>;
}

interface Scan {
  folder: string;
  index: string;
  signal?: AbortSignal;
}

/** The index that remembers which files of `folder` need not be read again. */
export function indexOf({ run, path, own }: Repository, folder: string): string {
  return folder === run.workspace ? join(path, 'index') : join(own, `index-${basename(folder)}`);
}

/** Lends a private copy of the folder's index, which replaces it if `work` succeeds. So no lock is ever shared or left. */
export async function withIndex<T>(
  repository: Repository,
  folder: string,
  work: (index: string) => Promise<T>,
): Promise<T> {
  const [shared, index] = [indexOf(repository, folder), repository.temporaryPath()];
  try {
    // Git replaces an index rather than write to it, so a link will do, and it keeps the date that git relies on.
    await link(shared, index).catch(() => undefined);
    const result = await work(index);
    await rename(index, shared).catch(() => undefined);
    return result;
  } finally {
    await rm(index, { force: true });
  }
}

/** Stores `folder`, which is the workspace or a copy of it, as a tree. */
export async function takeSnapshot(repository: Repository, folder: string, signal?: AbortSignal): Promise<Snapshot> {
  const began = Date.now();
  await repository.create();
  // Git gives up when a file changes as it reads. The last try does without the index, in case that is damaged.
  for (let triesLeft = 2; ; triesLeft--) {
    try {
      return await withIndex(repository, folder, async (index) => {
        if (triesLeft === 0) await rm(index, { force: true });
        const scan = { folder, signal, index };
        const { unheld, folders } = await updateIndex(repository, scan);
        return { tree: await repository.id(['write-tree'], scan), unheld, folders, began };
      });
    } catch (error) {
      if (triesLeft === 0 || signal?.aborted || error instanceof ProblemError) throw error;
    }
  }
}

async function updateIndex(repository: Repository, scan: Scan): Promise<Pick<Snapshot, 'unheld' | 'folders'>> {
  const entered = new Set<string>();
  let rulesApplied = false;
  for (;;) {
    const survey = await surveyFolder(repository, scan);
    const { added, removed, nested } = survey;
    let again = survey.reshaped;
    if (survey.rulesChanged && !rulesApplied) {
      // Files that are ignored now are let go. The small ones outside ignored folders come back in the next round.
      const ignored = await repository.git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], scan);
      await paced(fieldsOf(ignored), (path) => void removed.push(path));
      again ||= ignored.length > 0;
      rulesApplied = true;
    }
    // Git enters a nested repository only if the index has an entry in it, so one stands in until the last round.
    const unentered = nested.filter((path) => !entered.has(path));
    for (const path of unentered) entered.add(path);
    again ||= unentered.length > 0;
    const entries = [
      ...removed.filter((path) => !again || basename(path) !== STAND_IN).map((path) => `0 ${'0'.repeat(40)}\t${path}`),
      ...unentered.map((path) => `100644 ${'1'.repeat(40)}\t${path}${STAND_IN}`),
    ];
    if (entries.length > 0)
      await repository.git(['update-index', '-z', '--index-info'], { ...scan, input: await asFields(entries) });
    if (again) continue;

    for (const batch of batches(added, FILES_PER_PACK)) {
      const packing = batch.length >= PACKED_FROM ? ['-c', 'core.bigFileThreshold=1'] : [];
      const args = [...packing, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      await repository.git(args, { ...scan, input: await asFields(batch) });
    }
    await rememberPrivate(repository, survey.private);
    return survey;
  }
}

class Survey {
  readonly added: string[] = [];
  readonly removed: string[] = [];
  readonly nested: string[] = [];
  readonly unheld: string[] = [];
  readonly private: Masks = new Map();
  readonly folders = new Set<string>();
  rulesChanged = false;
  /** A file has become a folder, whose contents git has yet to list. */
  reshaped = false;
}

async function surveyFolder(repository: Repository, scan: Scan): Promise<Survey> {
  const { folder } = scan;
  const home = folder === repository.run.workspace ? repository.homeWithin : undefined;
  const survey = new Survey();
  const grown = new Set<string>();
  let files = 0;
  let indexed = 0;
  let bytes = 0;
  // HEAD names no commit, so this lists every file of the index too, with its state in the second column.
  await paced(fieldsOf(await repository.git(STATUS, scan)), (line) => {
    const [state, path] = [line[1], line.slice(3)];
    const isIndexed = state !== '?' && state !== '!';
    if (home && (home === '.' || path.startsWith(`${home}/`))) return;
    if (path.endsWith('/')) return void (state === '!' ? survey.unheld : survey.nested).push(path);
    files++;
    if (isIndexed) indexed++;
    if (!survey.folders.has(path.slice(0, path.lastIndexOf('/'))))
      for (const above of foldersAbove(path)) survey.folders.add(above);
    if (state === ' ') return;

    survey.rulesChanged ||= basename(path) === '.gitignore';
    const stats = state === 'D' ? undefined : statsOf(folder, path);
    if (stats && canHold(folder, path, stats, state === '!' ? MAX_IGNORED_BYTES : MAX_FILE_BYTES)) {
      survey.added.push(path);
      notePrivate(survey.private, path, stats);
      for (const above of foldersAbove(path)) grown.add(above);
      bytes += stats.size;
      return;
    }
    if (isIndexed) survey.removed.push(path);
    if (stats?.isDirectory()) survey.reshaped = true;
    else if (stats) survey.unheld.push(path);
  });
  await paced(grown, (path) => notePrivate(survey.private, path, statsOf(folder, path)));
  if (files > MAX_FILES || bytes > MAX_NEW_BYTES)
    throw new ProblemError('checkpointTooBig', { files: MAX_FILES, gigabytes: MAX_NEW_BYTES / 1e9 });
  // A checkpoint must not be what fills the disk, and so stops the run.
  const { bavail, bsize } = await statfs(repository.path);
  if (bytes > (bavail * bsize) / 2) throw new ProblemError('checkpointNoSpace', { path: repository.run.services.home });
  survey.rulesChanged &&= indexed > 0;
  return survey;
}

function canHold(folder: string, path: string, stats: Stats, limit: number): boolean {
  if (stats.isSymbolicLink()) return true;
  try {
    accessSync(onDisk(folder, path), constants.R_OK);
    return stats.isFile() && stats.size <= limit;
  } catch {
    return false;
  }
}

/** Says of a path that is not in the checkpoint's tree whether it was absent or only left out. */
export function missingFrom({ unheld }: Pick<Checkpoint, 'unheld'>): (path: string) => Version {
  const paths = new Set(unheld);
  return (path) => (paths.has(path) || foldersAbove(path).some((above) => paths.has(`${above}/`)) ? UNHELD : ABSENT);
}

type Side = Pick<Checkpoint, 'tree' | 'unheld'>;

export async function compare(repository: Repository, earlier: Side, later: Side): Promise<Transition[]> {
  if (earlier.tree === later.tree) return [];
  const [wasMissing, isMissing] = [missingFrom(earlier), missingFrom(later)];
  const fields = fieldsOf(await repository.git(['diff-tree', '-r', '-z', earlier.tree, later.tree]));
  const transitions: Transition[] = [];
  await paced(fields, (header) => {
    const [oldMode, newMode, oldId, newId, change] = header.slice(1).split(' ');
    const path = String(fields.next().value);
    const before = change === 'A' ? wasMissing(path) : `${oldMode} ${oldId}`;
    transitions.push({ path, before, after: change === 'D' ? isMissing(path) : `${newMode} ${newId}` });
  });
  return transitions;
}
