import { styleText } from 'node:util';
import type { DiffView } from '../../shared/results.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { withEngine } from '../with-engine.ts';
import { inert } from '../words.ts';
import { heldLines } from './lines.ts';

const COLOURS = { '+': 'green', '-': 'red' } as const;

function diffLines({ hunks }: DiffView): string[] {
  return hunks.flatMap(({ oldStart, newStart, lines }) => [
    styleText('cyan', `@@ -${oldStart} +${newStart} @@`),
    ...lines.map((line) =>
      line[0] === '+' || line[0] === '-' ? styleText(COLOURS[line[0]], inert(line)) : inert(line),
    ),
  ]);
}

export function inbox(runId?: string): Promise<number> {
  return withEngine(async (engine, words) => {
    if (runId === undefined) {
      const lines = (await engine.readTasks()).inbox.flatMap((entry) => heldLines(entry, words));
      return lines.length > 0 ? lines : [words.ofTasks('cli.inboxEmpty')];
    }
    const { files, outcome } = await engine.listHeld(runId);
    const lines = outcome?.text ? [inert(outcome.text), ''] : [];
    for (const { path, kind, conflict, tooLarge } of files) {
      const notes = [
        words.ofTasks(`held.${kind}`),
        ...(conflict ? [words.ofTasks(tooLarge ? 'held.tooLarge' : 'held.conflict')] : []),
      ];
      const diff = await engine.readHeld(runId, path);
      lines.push(`${styleText('bold', inert(path))} (${notes.join(', ')})`, ...(diff ? diffLines(diff) : []));
    }
    return lines;
  });
}

export async function apply(runId: string): Promise<number> {
  let isWhole = true;
  const code = await withEngine(async (engine, { ofTasks }) => {
    const { changed, conflicts } = await engine.applyHeld(runId);
    isWhole = conflicts.length === 0;
    return [
      ofTasks('held.applied', { files: changed.length }),
      ...conflicts.map(({ path, theirs = '' }) =>
        inert(ofTasks(theirs ? 'held.left' : 'held.leftDeleted', { path, theirs })),
      ),
      ofTasks('cli.undo', { id: runId }),
    ];
  });
  return isWhole ? code : EXIT_CODES.failed;
}

export function drop(runId: string): Promise<number> {
  return withEngine(async (engine, { ofTasks }) => {
    await engine.dropHeld(runId);
    return [ofTasks('cli.dropped')];
  });
}
