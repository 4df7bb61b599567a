import { structuredPatch } from 'diff';
import type { DiffHunk, DiffView } from '../../shared/results.ts';

// Comparing takes time quadratic in the number of changed lines, and runs on the main thread.
const MAX_CHANGED_LINES = 600;
const CONTEXT_LINES = 3;

/** Each with its line end. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const withoutEnd = (line: string): string => line.replace(/\r?\n?$/, '');

/** `before` is absent for a new file. */
export function diffView(path: string, before: string | undefined, after: string): DiffView {
  const hunks = hunksOf(linesOf(before ?? ''), linesOf(after));
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { kind: 'diff', path, created: before === undefined, added: count('+'), removed: count('-'), hunks };
}

/** Most edits are small, so only what lies between the shared first and last lines is compared. */
function hunksOf(before: string[], after: string[]): DiffHunk[] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const skipped = Math.max(0, head - CONTEXT_LINES);
  const near = (lines: string[]): string => lines.slice(skipped, lines.length - tail + CONTEXT_LINES).join('');
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES };
  const patch = before.length > 0 ? structuredPatch('', '', near(before), near(after), '', '', options) : undefined;
  if (patch) {
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart: oldStart + skipped,
      newStart: newStart + skipped,
      lines: lines.filter((line) => !line.startsWith('\\')).map(withoutEnd),
    }));
  }
  const changed = (lines: string[], sign: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => sign + withoutEnd(line));
  return [{ oldStart: head + 1, newStart: head + 1, lines: [...changed(before, '-'), ...changed(after, '+')] }];
}
