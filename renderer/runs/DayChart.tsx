import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Tally } from '../../shared/records.ts';
import { Section } from '../ui/Page.tsx';

const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-faint)', fontSize: 11 } };

interface Props {
  title: string;
  days: Tally[];
  /** Stacked. Those with a name are in the legend. */
  bars: { name?: string; fill: string; valueOf: (day: Tally) => number }[];
  /** For the scale. Without it the values are counts. */
  format?: (value: number) => string;
  describe: (day: Tally) => string;
}

export function DayChart({ title, days, bars, format, describe }: Props): ReactNode {
  const { i18n } = useTranslation();
  const dates = new Intl.DateTimeFormat(i18n.language, { month: 'short', day: 'numeric' });
  const dateOf = (key: string): string => dates.format(new Date(`${key}T00:00`));

  function tip({ label }: { label?: string | number }): ReactNode {
    const day = days.find(({ key }) => key === label);
    return (
      <p role="status" className="floating px-2 py-1 text-xs">
        {day && `${dateOf(day.key)} · ${describe(day)}`}
      </p>
    );
  }

  return (
    <div className="relative min-w-0">
      <Section title={title}>
        <BarChart responsive width="100%" height={180} data={days} aria-label={title} margin={{ top: 16, right: 16 }}>
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          {/* A fixed interval spares it measuring every label. */}
          <XAxis {...AXIS} dataKey="key" tickFormatter={dateOf} interval={Math.ceil(days.length / 5) - 1} />
          <YAxis {...AXIS} width={60} allowDecimals={format !== undefined} tickFormatter={format} interval={0} />
          <Tooltip content={tip} cursor={{ fill: 'var(--color-hover)', stroke: 'none' }} isAnimationActive={false} />
          {bars.map(({ fill, valueOf }) => (
            <Bar key={fill} dataKey={valueOf} fill={fill} stackId="day" maxBarSize={28} isAnimationActive={false} />
          ))}
        </BarChart>
      </Section>
      <div className="absolute top-0.5 right-0 flex gap-3 text-xs text-faint">
        {bars.map(
          ({ name, fill }) =>
            name && (
              <span key={name} className="flex items-center gap-1.5">
                <span className="size-2 rounded-xs" style={{ background: fill }} />
                {name}
              </span>
            ),
        )}
      </div>
    </div>
  );
}
