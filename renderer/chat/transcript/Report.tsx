import { clsx } from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ToolView } from '../../../shared/results.ts';

const MOST_SHOWN = 10;
const PATHS = 'flex flex-wrap gap-x-3 font-mono';

const PARTS = [
  ['conflicts', 'text-bad', PATHS],
  ['open', 'text-warn', ''],
  ['facts', 'text-faint', ''],
  ['changedFiles', 'text-faint', PATHS],
] as const;

/** What a subagent handed back, with what needs attention first. The files are as the harness saw them. */
export function Report({ report }: { report: Extract<ToolView, { kind: 'report' }> }): ReactNode {
  const { t } = useTranslation();
  const parts = PARTS.filter(([part]) => report[part].length > 0);
  if (parts.length === 0) return null;
  return (
    <dl className="grid grid-cols-[minmax(3.25rem,auto)_1fr] gap-x-2 gap-y-0.5 border-t py-1.5 pr-2.5 pl-7.5 text-xs">
      {parts.map(([part, colour, layout]) => (
        <Fragment key={part}>
          <dt className={colour}>{t(`report.${part}`)}</dt>
          <dd className={clsx('min-w-0 wrap-anywhere text-soft', layout)}>
            {report[part].slice(0, MOST_SHOWN).map((entry, index) => (
              <p key={index}>{entry}</p>
            ))}
            {report[part].length > MOST_SHOWN && (
              <p className="font-sans text-faint">{t('report.more', { count: report[part].length - MOST_SHOWN })}</p>
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
