import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Timeline, TimelineStep } from '../../shared/records.ts';
import { formatDuration, marksOf } from '../../shared/step-text.ts';
import { call } from '../state/main-process.ts';
import { folderName } from '../state/workspace.ts';
import { Hint } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { priceOf, share } from './format.ts';
import { compact } from '../../shared/amounts.ts';
import { Listbox } from './Listbox.tsx';
import { RunBar } from './RunBar.tsx';
import { closeRun, isAtWork, useRecord, useRuns } from './state.ts';
import { StepPanel } from './StepPanel.tsx';
import { StepColumns, StepRow } from './StepRow.tsx';

export function RunPage({ runId }: { runId: string }): ReactNode {
  const text = useRuns((runs) => runs.query.text);
  const { value: timeline, problem } = useRecord(
    runId,
    async (): Promise<Timeline> => JSON.parse(await call('readTimeline', runId, text)),
    ({ summary }) => isAtWork(summary),
  );
  // A dialog's Escape is its own.
  const onKeyDown = ({ key, target }: KeyboardEvent): unknown =>
    key === 'Escape' && !(target as Element).closest('dialog') && closeRun();
  return (
    <div onKeyDown={onKeyDown} className="flex min-h-0 flex-1 flex-col">
      {(timeline ?? problem) && <RunBar runId={runId} summary={timeline?.summary} />}
      {problem && <ProblemNote problem={problem} banner />}
      {timeline && <Steps timeline={timeline} />}
    </div>
  );
}

const TROUBLES = ['failed', 'retried', 'empty', 'repeated'] as const;

function Steps({ timeline }: { timeline: Timeline }): ReactNode {
  const { t } = useTranslation();
  const { steps, turns, spend, summary } = timeline;
  const [chosenId, setChosenId] = useState(() => steps.find(({ matches }) => matches)?.id);
  const at = Math.max(
    0,
    steps.findIndex(({ id }) => id === chosenId),
  );
  const step = steps[at];
  const choose = ({ id }: TimelineStep): void => setChosenId(id);
  const groups = useMemo(
    () =>
      [
        { name: 'matches' as const, members: steps.filter(({ matches }) => matches) },
        ...TROUBLES.map((name) => ({ name, members: steps.filter((each) => marksOf(each).includes(name)) })),
      ].filter(({ members }) => members.length > 0),
    [steps],
  );

  /** Goes round to the other end. */
  function jump(members: TimelineStep[], isBack = false): void {
    const wanted = new Set(members);
    const round = [...steps.slice(at + 1), ...steps.slice(0, at)];
    const next = (isBack ? round.reverse() : round).find((each) => wanted.has(each));
    if (next) choose(next);
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'ArrowRight' || key === 'ArrowLeft')
      jump(
        groups.flatMap(({ members }) => members),
        key === 'ArrowLeft',
      );
  }

  if (!step) return <Hint>{t('runs.noSteps')}</Hint>;
  const facts = [
    folderName(summary.workspace),
    formatDuration(turns.reduce((sum, { from, to }) => sum + to - from, 0)),
    t('spend.tokens', { tokens: compact(spend.input + spend.output) }),
    t('runs.fromCache', { share: share(spend.cacheRead, spend.input) }),
    spend.unpriced && spend.cost === 0 ? t('spend.unknown') : priceOf(spend, t),
  ];
  return (
    <>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-1 border-b px-4 py-1 text-xs">
        <span title={summary.workspace} className="mr-auto text-soft tabular-nums">
          {facts.join(' · ')}
        </span>
        {groups.map(({ name, members }) => (
          <button
            key={name}
            type="button"
            title={t('runs.jump')}
            onClick={() => jump(members)}
            className="h-6 rounded-md border px-2 text-soft hover:bg-hover"
          >
            {t(`runs.marks.${name}`)} <span className="text-faint tabular-nums">{members.length}</span>
          </button>
        ))}
      </div>
      <div className="flex min-h-0 flex-1">
        <div onKeyDown={onKeyDown} className="@container flex min-w-0 flex-3 flex-col border-r">
          <StepColumns />
          <Listbox autoFocus label={t('runs.timeline')} items={steps} at={at} onMove={choose} onChoose={choose}>
            {(each) => <StepRow step={each} turn={turns[each.turn]} isLive={isAtWork(summary)} />}
          </Listbox>
          <p className="truncate border-t px-4 py-1 text-xs text-faint">
            {t('runs.position', { at: at + 1, count: steps.length })} · {t('runs.keys')}
          </p>
        </div>
        <StepPanel runId={summary.id} step={step} />
      </div>
    </>
  );
}
