import type { ToolResult } from '../../shared/results.ts';

/** The result of a listing or search: its first `most` lines, and how to see the others. */
export function matchesResult(lines: string[], most: number, advice: string, cut = false): ToolResult {
  const shown = lines.slice(0, most);
  if (lines.length > most || cut)
    shown.push(`[${shown.length} of ${cut ? 'over ' : ''}${lines.length} shown. ${advice}]`);
  return { text: shown.join('\n') || 'Nothing found.', view: { kind: 'matches', count: lines.length } };
}
