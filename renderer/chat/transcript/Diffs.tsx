import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { DiffView } from '../../../shared/results.ts';
import { reveal } from '../../../shared/reveal.ts';
import { Diff, DiffStat } from './Diff.tsx';

const FEW_FILES = 5;

/** What one call changed. Where that is several files, each is under its name. */
export function Diffs({ diffs }: { diffs: DiffView[] }): ReactNode {
  const { t } = useTranslation();
  const [whole, setWhole] = useState(false);
  const shown = whole ? diffs : diffs.slice(0, FEW_FILES);
  return (
    <div className="divide-y">
      {shown.map((diff) => (
        <div key={diff.path}>
          {diffs.length > 1 && (
            <div className="flex items-center justify-between gap-3 px-2.5 py-1">
              <span className="verbatim min-w-0 text-soft">{reveal(diff.path)}</span>
              <DiffStat {...diff} />
            </div>
          )}
          <Diff diff={diff} shortTo={12} />
        </div>
      ))}
      {shown.length < diffs.length && (
        <button type="button" onClick={() => setWhole(true)} className="h-7 w-full text-xs text-faint hover:bg-hover">
          {t('result.allFiles', { count: diffs.length })}
        </button>
      )}
    </div>
  );
}
