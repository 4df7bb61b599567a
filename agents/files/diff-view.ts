import { structuredPatch } from 'diff';
import type { DiffHunk, DiffView } from '../../shared/results.ts';

// Comparing takes time quadratic in the number of changed lines, and runs on the main thread.
const MAX_CHANGED_LINES = 600;

const linesOf = (text: string): string[] => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);

/** `before` is absent for a new file. */
export function diffView(path: string, before: string | undefined, after: string): DiffView {
  const patch = before
    ? structuredPatch(path, path, before, after, '', '', { context: 3, maxEditLength: MAX_CHANGED_LINES })
    : undefined;
  const hunks = patch?.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    lines: lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, '')),
  })) ?? [asOneHunk(linesOf(before ?? ''), linesOf(after))];
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { kind: 'diff', path, created: before === undefined, added: count('+'), removed: count('-'), hunks };
}

/** Everything between the lines that both share at their start and end, as removed and then added. */
function asOneHunk(before: string[], after: string[]): DiffHunk {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const changed = (lines: string[], sign: string): string[] =>
    lines.slice(head, lines.length - tail).map((line) => sign + line);
  return { oldStart: head + 1, newStart: head + 1, lines: [...changed(before, '-'), ...changed(after, '+')] };
}
