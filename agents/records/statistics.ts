import type { RunScope, RunStatistics, Tally } from '../../shared/records.ts';
import { NO_SPEND } from '../../shared/run-view.ts';
import { addSpend } from '../../shared/spend.ts';
import type { RunIndex } from '../store/run-index.ts';

const sum = (key: string, parts: Omit<Tally, 'key'>[]): Tally => ({
  key,
  ...parts.reduce(addSpend, NO_SPEND),
  succeeded: parts.reduce((count, { succeeded }) => count + succeeded, 0),
  failed: parts.reduce((count, { failed }) => count + failed, 0),
});

const nameOf = (day: Date): string =>
  [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => String(part).padStart(2, '0')).join('-');

/** Days are this machine's, whose length daylight saving may change. */
export function statisticsOf(index: RunIndex, count: number, scope: RunScope): Omit<RunStatistics, 'pending'> {
  const now = new Date();
  const midnight = (offset: number): Date => new Date(now.getFullYear(), now.getMonth(), now.getDate() + offset);
  const daily = Array.from({ length: count }, (_, at) => {
    const day = midnight(at + 1 - count);
    return { day, rows: index.sums(day.getTime(), midnight(at + 2 - count).getTime(), scope) };
  });
  const days = daily.map(({ day, rows }) =>
    sum(
      nameOf(day),
      rows.map((row) => ({ ...row, succeeded: row.turnsSucceeded, failed: row.turnsFailed })),
    ),
  );
  // A team's command has an agent with no model.
  const modelled = daily.flatMap(({ rows }) => rows).filter(({ model }) => model);
  const by = (field: 'agent' | 'model'): Tally[] =>
    Array.from(
      Map.groupBy(modelled, (row) => row[field]),
      ([key, rows]) => sum(key, rows),
    ).sort((a, b) => b.cost - a.cost || b.input - a.input);
  return { days, agents: by('agent'), models: by('model'), total: sum('', days), workspaces: index.workspaces() };
}
