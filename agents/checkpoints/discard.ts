import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { RunEvent } from '../../shared/events.ts';
import type { Transition } from '../../shared/undo.ts';
import type { Run } from '../orchestrator/run.ts';
import { paced } from './pace.ts';
import { Repository } from './repository.ts';
import { entryOf } from './versions.ts';

const WHOLLY = { recursive: true, force: true };

/** Removes what only this run needed. The run itself is already deleted. */
export async function discardRun(run: Run): Promise<void> {
  const { store } = run.services;
  const repository = new Repository(run);
  const others = store.listRuns(run.workspace);
  const hadCheckpoints = existsSync(repository.own);
  await Promise.all([rm(run.copies, WHOLLY), rm(others.length > 0 ? repository.own : repository.path, WHOLLY)]);
  // A turn under way holds objects that no event names yet.
  if (!hadCheckpoints || others.length === 0 || others.some(({ status }) => ['working', 'waiting'].includes(status)))
    return;

  const needed = new Set<string | undefined>();
  await paced(others, ({ id }) => {
    for (const entry of store.readEvents(id).flatMap(objectsIn)) needed.add(entry);
  });
  try {
    // The hour spares what a turn that starts meanwhile stores.
    await repository.git(['prune', '--expire=1.hour.ago', await repository.treeOf([...needed])]);
  } catch {
    // This only frees space, and the next deletion tries again.
  }
}

function objectsIn(event: RunEvent): (string | undefined)[] {
  const sides = ({ before, after }: Transition): (string | undefined)[] => [entryOf(before), entryOf(after)];
  if (event.type === 'checkpoint.taken') return [`040000 tree ${event.tree}`];
  if (event.type === 'checkpoint.copy') return [`040000 tree ${event.base}`];
  if (event.type === 'checkpoint.changed') return event.edits.flatMap(sides);
  return event.type === 'undo.applied' ? event.files.flatMap(sides) : [];
}
