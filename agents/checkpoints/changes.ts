import type { DiffView } from '../../shared/results.ts';
import type { ChangedFile, ChangeScope, Edit, Transition, TurnChanges } from '../../shared/undo.ts';
import { diffView } from '../files/diff-view.ts';
import { decodeText } from '../files/text.ts';
import { pathsBy } from './evidence.ts';
import type { History } from './history.ts';
import { paced } from './pace.ts';
import { byPath } from './plan.ts';
import { rewind } from './rewind.ts';
import { ABSENT, type Contents, entryOf, UNHELD } from './versions.ts';

// Comparing runs on the main thread.
const MAX_SHOWN_BYTES = 2_000_000;

type TurnEdit = Edit & { undone: boolean };

export const kindOf = ({ before, after }: Omit<Transition, 'path'>): ChangedFile['kind'] =>
  before === ABSENT ? 'created' : after === ABSENT ? 'deleted' : 'modified';

function editsIn(history: History, { turn, agentId }: ChangeScope): TurnEdit[] {
  return history.turns
    .filter((record) => turn === undefined || record === history.turn(turn))
    .flatMap((record) =>
      record.edits
        .filter(({ agentIds }) => agentId === undefined || agentIds.includes(agentId))
        .map((edit) => ({ ...edit, undone: history.isUndone(record.turn, edit) })),
    );
}

/** A file's edits as one change, less whatever others did to it between them. What was undone counts only if all was. */
async function netChange(contents: Contents, path: string, all: TurnEdit[]): Promise<Transition> {
  const standing = all.filter(({ undone }) => !undone);
  const edits = standing.length > 0 ? standing : all;
  const after = edits.at(-1)?.after ?? ABSENT;
  return { path, after, before: (await rewind(contents, after, edits)) ?? edits[0]?.before ?? ABSENT };
}

/** The files that these agents surely changed, in the turn that holds the event `seq` or later, and that were not undone. */
export function standingPaths(history: History, agentIds: string[], seq: number): string[] {
  const first = history.turns.findLastIndex(({ turn }) => turn <= seq);
  return history.turns.slice(Math.max(first, 0)).flatMap(({ turn, edits }) =>
    pathsBy(
      agentIds,
      edits.filter((edit) => !history.isUndone(turn, edit)),
    ),
  );
}

export function listTurns(history: History): TurnChanges[] {
  return history.turns
    .filter(({ dropped }) => !dropped)
    .map(({ turn, text, edits, problem }) => {
      const files = [...byPath(edits).values()];
      const undone = files.filter((own) => own.every((edit) => history.isUndone(turn, edit))).length;
      return { turn, text, problem, undone, files: files.length };
    });
}

export async function listChanges(contents: Contents, history: History, scope: ChangeScope): Promise<ChangedFile[]> {
  const changes: Transition[] = [];
  const files: ChangedFile[] = [];
  await paced(byPath(editsIn(history, scope)), async ([path, edits]) => {
    const { before, after } = await netChange(contents, path, edits);
    const held = before !== UNHELD && after !== UNHELD;
    if (held && before === after) return;
    changes.push(held ? { path, before, after } : { path, before: ABSENT, after: ABSENT });
    files.push({
      path,
      held,
      kind: kindOf({ before, after }),
      agentIds: [...new Set(edits.flatMap(({ agentIds }) => agentIds))],
      added: 0,
      removed: 0,
      doubtful: edits.every(({ doubtful }) => doubtful),
      undone: edits.every(({ undone }) => undone),
    });
  });
  if (files.length === 0) return [];

  const { repository } = contents;
  await contents.save(changes.map(({ before }) => before));
  const trees = await Promise.all(
    (['before', 'after'] as const).map((side) => repository.treeOf(changes.map((change) => entryOf(change[side])))),
  );
  const counts = await repository.git(['diff-tree', '--numstat', ...trees]);
  await paced(counts.toString().matchAll(/^(\d+)\t(\d+)\t(\d+)$/gm), ([, added, removed, position]) => {
    Object.assign(files[Number(position)] ?? {}, { added: Number(added), removed: Number(removed) });
  });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export async function readChange(
  contents: Contents,
  history: History,
  path: string,
  scope: ChangeScope,
): Promise<DiffView | undefined> {
  const edits = editsIn(history, scope).filter((edit) => edit.path === path);
  return edits.length > 0 ? viewOf(contents, await netChange(contents, path, edits)) : undefined;
}

export async function viewOf(contents: Contents, { path, before, after }: Transition): Promise<DiffView | undefined> {
  if (before === UNHELD || after === UNHELD) return undefined;
  const read = await contents.read([before, after]);
  if (Math.max(read(before).length, read(after).length) > MAX_SHOWN_BYTES) return undefined;
  const [{ text: old }, { text }] = await Promise.all([decodeText(read(before)), decodeText(read(after))]);
  if (old.includes('\0') || text.includes('\0')) return undefined;
  const { secrets } = contents.repository.run.services;
  return diffView(path, before === ABSENT ? undefined : secrets.redact(old), secrets.redact(text));
}
