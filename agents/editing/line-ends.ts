import { diffArrays } from 'diff';

const LINE_END = /\r\n?|\n/g;
const MAX_CHANGED_LINES = 600;

export const withPlainEnds = (text: string): string => text.replace(LINE_END, '\n');

/** `text` with the line ends of `original`. Where that mixes them, a kept line keeps its own and a new one gets the commonest. */
export function withEndsOf(original: string, text: string): string {
  const ends = original.match(LINE_END) ?? [];
  const kinds = [...Map.groupBy(ends, (end) => end)].sort(([, one], [, other]) => other.length - one.length);
  const usual = kinds[0]?.[0] ?? '\n';
  const lines = text.split('\n');
  const options = { maxEditLength: MAX_CHANGED_LINES };
  const changes = kinds.length > 1 ? diffArrays(original.split(LINE_END), lines, options) : undefined;
  if (!changes) return lines.join(usual);

  let next = 0;
  const kept = changes.flatMap(({ added, removed, count }) => {
    if (added) return Array.from({ length: count }, () => usual);
    next += count;
    return removed ? [] : ends.slice(next - count, next);
  });
  return lines.map((line, index) => (index < lines.length - 1 ? line + (kept[index] ?? usual) : line)).join('');
}
