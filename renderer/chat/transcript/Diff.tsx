import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { VList } from 'virtua';
import type { DiffHunk, DiffView } from '../../../shared/results.ts';
import { useColouredLines } from '../markdown/highlight.tsx';

/** A longer diff scrolls in a box of its own, which draws only the lines in view. */
const LONGEST_DRAWN = 600;
const SLICE = 30;

export function DiffStat({ added, removed }: Pick<DiffView, 'added' | 'removed'>): ReactNode {
  return (
    <span className="flex gap-1.5 text-xs tabular-nums">
      {added > 0 && <span className="text-good">+{added}</span>}
      {removed > 0 && <span className="text-bad">−{removed}</span>}
    </span>
  );
}

/** Shows `shortTo` lines until asked for the rest. */
export function Diff({ diff, shortTo }: { diff: DiffView; shortTo: number }): ReactNode {
  const { t } = useTranslation();
  const [whole, setWhole] = useState(false);
  const total = diff.hunks.reduce((sum, { lines }) => sum + lines.length, 0);
  if (total === 0) return null;
  // A button that hides two lines saves nothing.
  const cut = !whole && total > shortTo + 2;
  const language =
    diff.path
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? '';
  return (
    <div role="group" aria-label={t('result.diff', { path: diff.path })} className="divide-y divide-dashed">
      {cut || total <= LONGEST_DRAWN ? (
        (cut ? firstLines(diff.hunks, shortTo) : diff.hunks).map((hunk, index) => (
          <Hunk key={index} hunk={hunk} language={language} />
        ))
      ) : (
        <VList data={diff.hunks.flatMap(slicesOf)} tabIndex={0} style={{ height: '70vh' }}>
          {(slice) => (
            <div className={clsx(slice.isFirst && 'border-t border-dashed')}>
              <Hunk hunk={slice} language={language} />
            </div>
          )}
        </VList>
      )}
      {cut && (
        <button
          type="button"
          aria-expanded={false}
          onClick={() => setWhole(true)}
          className="h-7 w-full text-xs text-faint hover:bg-hover"
        >
          {t('common.showAll', { count: total })}
        </button>
      )}
    </div>
  );
}

function firstLines(hunks: DiffHunk[], count: number): DiffHunk[] {
  const kept: DiffHunk[] = [];
  let room = count;
  for (const hunk of hunks) {
    if (room <= 0) break;
    kept.push({ ...hunk, lines: hunk.lines.slice(0, room) });
    room -= hunk.lines.length;
  }
  return kept;
}

function slicesOf({ lines: all, oldStart, newStart }: DiffHunk): (DiffHunk & { isFirst: boolean })[] {
  return Array.from({ length: Math.ceil(all.length / SLICE) }, (_, index) => {
    const lines = all.slice(index * SLICE, (index + 1) * SLICE);
    const slice = { lines, oldStart, newStart, isFirst: index === 0 };
    oldStart += lines.filter(([sign]) => sign !== '+').length;
    newStart += lines.filter(([sign]) => sign !== '-').length;
    return slice;
  });
}

/** A removed line has its number in the old file; any other, in the new. */
function lineNumbers({ lines, oldStart, newStart }: DiffHunk): number[] {
  let [before, after] = [oldStart - 1, newStart - 1];
  return lines.map(([sign]) => {
    if (sign !== '+') before += 1;
    if (sign !== '-') after += 1;
    return sign === '-' ? before : after;
  });
}

function Hunk({ hunk, language }: { hunk: DiffHunk; language: string }): ReactNode {
  const coloured = useColouredLines(hunk.lines.map((line) => line.slice(1)).join('\n'), language);
  const numbers = lineNumbers(hunk);
  return (
    <div className="verbatim leading-5">
      {hunk.lines.map(([sign], index) => (
        <div key={index} className={clsx('flex', sign === '+' && 'bg-good-wash', sign === '-' && 'bg-bad-wash')}>
          <span className="min-w-9 shrink-0 pl-1 text-right text-faint select-none">{numbers[index]}</span>
          <span className={clsx('w-6 shrink-0 text-center select-none', sign === '+' ? 'text-good' : 'text-bad')}>
            {sign}
          </span>
          <span className="min-w-0 flex-1 pr-2">{coloured[index]}</span>
        </div>
      ))}
    </div>
  );
}
