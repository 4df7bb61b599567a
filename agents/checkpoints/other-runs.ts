import type { Edit } from '../../shared/undo.ts';
import type { Run } from '../orchestrator/run.ts';
import { paced } from './pace.ts';

/** Tells the edits that another run on the workspace claims too, as happens when it works during a command of this one. */
export async function sharedEdits(run: Run, since: number): Promise<(edit: Edit) => boolean> {
  const { store } = run.services;
  const keyOf = ({ path, before, after }: Edit): string => `${before} ${after} ${path}`;
  const claimed = new Set<string>();
  await paced(store.listRuns(run.workspace), ({ id, updatedAt, status }) => {
    if (id === run.id || (updatedAt < since && status !== 'working')) return;
    for (const event of store.readEvents(id))
      if (event.type === 'checkpoint.changed' && event.at >= since)
        for (const edit of event.edits) claimed.add(keyOf(edit));
  });
  return (edit) => !edit.byTool && claimed.has(keyOf(edit));
}
