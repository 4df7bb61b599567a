import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { RunStatistics, Tally } from '../../shared/records.ts';
import { call } from '../state/main-process.ts';
import { Choice } from '../ui/Choice.tsx';
import { Hint, Section } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { DayChart } from './DayChart.tsx';
import { ScopeFilters } from './Filters.tsx';
import { priceOf, share } from './format.ts';
import { compact, dollars } from '../../shared/amounts.ts';
import { useRecord, useRuns } from './state.ts';

const PERIODS = ['7', '30', '90', '365'] as const;

export default function Charts(): ReactNode {
  const { t } = useTranslation();
  const { workspace, kind } = useRuns((runs) => runs.query);
  const [days, setDays] = useState<(typeof PERIODS)[number]>('30');
  const { value: statistics, problem } = useRecord(
    [days, workspace, kind],
    () => call('runStatistics', Number(days), { workspace, kind }),
    ({ pending }) => pending > 0,
  );
  const options = Object.fromEntries(PERIODS.map((count) => [count, t('runs.days', { count: Number(count) })]));
  return (
    <div tabIndex={0} role="region" aria-label={t('runs.charts')} className="@container min-h-0 flex-1 overflow-y-auto">
      <div className="flex items-center gap-2 px-4 pt-3">
        <Choice label={t('runs.period')} value={days} options={options} onChange={setDays} />
        <span role="status" className="flex-1 text-xs text-faint">
          {statistics && statistics.pending > 0 && t('runs.pending', { count: statistics.pending })}
        </span>
        <ScopeFilters workspaces={statistics?.workspaces ?? []} />
      </div>
      <div className="grid grid-cols-2 gap-4 p-4">
        {problem && (
          <div className="col-span-2">
            <ProblemNote problem={problem} />
          </div>
        )}
        {statistics && <Figures {...statistics} />}
      </div>
    </div>
  );
}

function Figures({ days, agents, models, total }: RunStatistics): ReactNode {
  const { t } = useTranslation();
  const turns = total.succeeded + total.failed;
  if (turns === 0 && models.length === 0)
    return (
      <div className="col-span-2">
        <Hint>{t('runs.noFigures')}</Hint>
      </div>
    );
  // With no price at all, a chart of costs would say that everything was free.
  const isPriced = total.cost > 0 || !total.unpriced;
  const totals = [
    [t('runs.cost'), priceOf(total, t)],
    [t('runs.tokens'), compact(total.input + total.output)],
    [t('runs.cached'), share(total.cacheRead, total.input)],
    [t('runs.turnsDone', { count: turns }), share(total.succeeded, turns)],
  ];
  return (
    <>
      <dl className="card col-span-2 grid grid-cols-4 divide-x">
        {totals.map(([name, figure]) => (
          <div key={name} className="px-4 py-2.5">
            <dt className="truncate text-xs text-faint">{name}</dt>
            <dd className="text-xl font-semibold tabular-nums">{figure}</dd>
          </div>
        ))}
      </dl>
      <DayChart
        title={t(isPriced ? 'runs.costByDay' : 'runs.tokensByDay')}
        days={days}
        format={isPriced ? dollars : compact}
        describe={(day) => `${priceOf(day, t)} · ${t('spend.tokens', { tokens: compact(day.input + day.output) })}`}
        bars={[{ fill: 'var(--color-accent-fill)', valueOf: (day) => (isPriced ? day.cost : day.input + day.output) }]}
      />
      <DayChart
        title={t('runs.successByDay')}
        days={days}
        describe={({ succeeded, failed }) => t('runs.outcomes', { succeeded, failed })}
        bars={[
          { name: t('status.done'), fill: 'var(--color-good)', valueOf: (day) => day.succeeded },
          { name: t('status.failed'), fill: 'var(--color-bad)', valueOf: (day) => day.failed },
        ]}
      />
      <Ranking title={t('runs.byAgent')} tallies={agents} />
      <Ranking title={t('runs.byModel')} tallies={models} />
      {total.unpriced && <p className="col-span-2 text-xs text-faint">{t('runs.unpriced')}</p>}
    </>
  );
}

function Ranking({ title, tallies }: { title: string; tallies: Tally[] }): ReactNode {
  const { t } = useTranslation();
  const dearest = tallies[0]?.cost || 1;
  return (
    <div className="col-span-2 @4xl:col-span-1">
      <Section title={title}>
        <table
          aria-label={title}
          className="w-full table-fixed text-right text-xs tabular-nums **:[td,th]:px-3 **:[td,th]:py-1.5"
        >
          <thead className="text-faint **:font-normal">
            <tr>
              <th className="text-left">{t('runs.name')}</th>
              <th className="w-18">{t('runs.tokens')}</th>
              <th className="w-[33%]">{t('runs.cost')}</th>
              <th className="w-[30%]">{t('runs.success')}</th>
            </tr>
          </thead>
          <tbody>
            {tallies.map((tally) => {
              const { key, succeeded, failed } = tally;
              return (
                <tr key={key} className="border-t">
                  <th scope="row" title={key} className="truncate text-left text-sm font-normal">
                    {key}
                  </th>
                  <td className="text-faint">{compact(tally.input + tally.output)}</td>
                  <td>
                    <Meter part={tally.cost / dearest} fill="bg-accent-fill">
                      {priceOf(tally, t)}
                    </Meter>
                  </td>
                  <td title={t('runs.outcomes', { succeeded, failed })}>
                    <Meter part={succeeded / (succeeded + failed || 1)} fill="bg-good">
                      {share(succeeded, succeeded + failed)}
                    </Meter>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Section>
    </div>
  );
}

function Meter({ part, fill, children }: { part: number; fill: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <div className="h-1.5 flex-1 rounded-xs bg-hover">
        <div className={`h-full rounded-xs ${fill}`} style={{ width: `${part * 100}%` }} />
      </div>
      <span className="w-17 shrink-0 whitespace-nowrap">{children}</span>
    </div>
  );
}
