import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Transition, UndoEvent } from '../../shared/undo.ts';
import type { Run } from '../orchestrator/run.ts';
import type { Erasures } from '../store/erasures.ts';
import { paced } from './pace.ts';
import { Repository } from './repository.ts';
import { indexOf } from './snapshot.ts';
import { entryOf } from './versions.ts';

const WHOLLY = { recursive: true, force: true };

/**
 * Removes what only these deleted runs of one workspace needed, in one pass however many they are. Resolves to false
 * when the checkpoints must wait, because a turn under way there holds objects that no event names yet.
 */
export async function discardRuns(runs: [Run, ...Run[]], erasures: Erasures): Promise<boolean> {
  const [run] = runs;
  const repository = new Repository(run);
  const trash = `${repository.path}-trash`;
  const owns = runs.map((each) => new Repository(each).own);
  await paced([trash, ...runs.flatMap(({ scratch, copies }) => [scratch, copies])], remove);

  const began = Date.now();
  const others = erasures.runsIn(run.workspace);
  if (!(others.length > 0 ? owns : [repository.path]).some((path) => existsSync(path))) return true;
  const isInUse = (): boolean => erasures.claimed().some(({ workspace }) => workspace === run.workspace);
  if (isInUse()) return false;

  const needed = new Set<string | undefined>();
  await paced(others, (id) => {
    for (const entry of erasures.checkpointsOf(id).flatMap(objectsIn)) needed.add(entry);
  });
  const spent = others.length > 0 ? await repack(repository, needed) : [repository.path];
  // No turn can begin, in any process, while this holds the database's lock.
  const isMoved = run.services.store.atomically(() => {
    if (isInUse() || erasures.runsIn(run.workspace, began).some((id) => tookCheckpoints(repository, id))) return false;
    mkdirSync(trash, { recursive: true, mode: 0o700 });
    spent.filter((path) => existsSync(path)).forEach((path, index) => renameSync(path, join(trash, String(index))));
    return true;
  });
  if (isMoved) await paced([trash, ...owns], remove);
  return isMoved;
}

const remove = (path: string): Promise<void> | undefined => (existsSync(path) ? rm(path, WHOLLY) : undefined);

const tookCheckpoints = ({ own }: Repository, runId: string): boolean => existsSync(join(dirname(own), runId));

/** Puts the `needed` objects in a pack of their own, since pruning spares what is packed. Resolves to all that it replaces. */
async function repack(repository: Repository, needed: Set<string | undefined>): Promise<string[]> {
  const objects = join(repository.path, 'objects');
  const packs = join(objects, 'pack');
  const index = indexOf(repository, repository.run.workspace);
  const indexed = await repository.attempt(['write-tree'], { index });
  const root = await repository.treeOf([...needed]);
  mkdirSync(packs, { recursive: true });
  const packing = ['pack-objects', '--revs', '--quiet', '--window=0', '--missing=allow-any', join(packs, 'pack')];
  const pack = await repository.id(packing, { input: `${root}\n` });
  const within = (folder: string, isSpent: (name: string) => boolean): string[] =>
    readdirSync(folder).flatMap((name) => (isSpent(name) ? join(folder, name) : []));
  return [
    // The index saves reading every file again, but may stay only if all that it names does.
    ...(needed.has(treeEntry(indexed.out.toString().trim())) ? [] : [index]),
    ...within(objects, (name) => name !== 'pack'),
    ...within(packs, (name) => !name.includes(pack)),
  ];
}

const treeEntry = (id: string): string => `040000 tree ${id}`;

function objectsIn(event: UndoEvent): (string | undefined)[] {
  const sides = ({ before, after }: Transition): (string | undefined)[] => [entryOf(before), entryOf(after)];
  if (event.type === 'checkpoint.taken') return [treeEntry(event.tree)];
  if (event.type === 'checkpoint.copy') return [treeEntry(event.base)];
  if (event.type === 'checkpoint.changed') return event.edits.flatMap(sides);
  return event.type === 'undo.applied' ? event.files.flatMap(sides) : [];
}
