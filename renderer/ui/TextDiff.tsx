import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import type { DiffView } from '../../shared/results.ts';
import { Diff } from '../chat/transcript/Diff.tsx';

const MAX_CHANGED_LINES = 2000;

function compare(path: string, before: string, after: string): DiffView {
  const signed = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line);
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MAX_CHANGED_LINES });
  const found = patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }];
  const hunks = found.map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => !line.startsWith('\\')) }));
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter(([first]) => first === sign).length;
  return { kind: 'diff', path, created: false, added: count('+'), removed: count('-'), hunks };
}

export function TextDiff({ path, before, after }: { path: string; before: string; after: string }): ReactNode {
  const diff = useMemo(() => compare(path, before, after), [path, before, after]);
  return <Diff diff={diff} shortTo={14} />;
}
