import { readdirSync } from 'node:fs';
import type { Transition, UndoFile } from '../../shared/undo.ts';
import { look, obstacleAbove, statsOf, versionIn } from './disk.ts';
import { onDisk } from './names.ts';
import { paced } from './pace.ts';
import { rewind } from './rewind.ts';
import { ABSENT, type Contents, UNHELD } from './versions.ts';

export type Step = Transition & { doubtful?: true };

/** From today's version to the one wanted. For a conflict, that is the one which overwriting would leave. */
export type Planned = Transition & UndoFile;

export const byPath = <T extends Transition>(steps: T[]): Map<string, T[]> => Map.groupBy(steps, ({ path }) => path);

/** What taking `steps` back means for the files in `folder` as they are now. Files that need nothing are left out. */
export async function planReversal(contents: Contents, folder: string, steps: Step[]): Promise<Planned[]> {
  const plan: Planned[] = [];
  await paced(byPath(steps), async ([path, own]) => {
    const earliest = own[0]?.before ?? ABSENT;
    if (own.some(({ before, after }) => before === UNHELD || after === UNHELD)) {
      const isThere = statsOf(folder, path) !== undefined;
      const action = earliest === ABSENT ? 'delete' : isThere ? 'restore' : 'recreate';
      if (isThere || earliest !== ABSENT) plan.push({ path, before: UNHELD, after: earliest, action, state: 'unheld' });
      return;
    }
    const found = look(folder, path);
    const today = versionIn(found);
    if (today !== own.at(-1)?.after) contents.add(today, found.bytes);
    // When only some of its changes are doubtful, those are kept like anyone else's.
    const sure = own.filter(({ doubtful }) => !doubtful);
    const rewound = await rewind(contents, today, sure.length > 0 ? sure : own);
    const after = rewound ?? earliest;
    if (after === today) return;
    const action =
      after === ABSENT ? 'delete' : today === ABSENT ? 'recreate' : after === earliest ? 'restore' : 'merge';
    const state = today === UNHELD ? 'unheld' : !rewound ? 'conflict' : sure.length > 0 ? 'ready' : 'doubtful';
    plan.push({ path, before: today, after, action, state });
  });

  const leaving = new Set(
    plan.flatMap(({ path, after, state }) => (after === ABSENT && state === 'ready' ? path : [])),
  );
  await paced(plan, (file) => {
    if (file.action === 'recreate' && file.state !== 'unheld' && isBlocked(folder, file.path, leaving))
      file.state = 'blocked';
  });
  return plan.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Whether a file stands where a folder is needed, or the reverse, even once the files in `leaving` have gone. */
function isBlocked(folder: string, path: string, leaving: Set<string>): boolean {
  const obstacle = obstacleAbove(folder, path);
  if (obstacle) return !leaving.has(obstacle);
  const stays = (entry: string): boolean =>
    statsOf(folder, entry)?.isDirectory()
      ? readdirSync(onDisk(folder, entry)).some((name) => stays(`${entry}/${name}`))
      : !leaving.has(entry);
  return statsOf(folder, path) !== undefined && stays(path);
}
