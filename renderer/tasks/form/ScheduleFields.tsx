import { type ReactNode, useState } from 'react';
import { problemOf } from '../../../shared/problems.ts';
import { scheduleInWords } from '../../../shared/tasks/schedule-words.ts';
import { nextTimes, type Schedule, tidyCron } from '../../../shared/tasks/schedule.ts';
import { timeInWords } from '../../../shared/tasks/words.ts';
import { useApp } from '../../state/app.ts';
import { useTaskWords } from '../../state/texts.ts';
import { Field } from '../../ui/Field.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { PickOne } from './PickOne.tsx';
import { cronFrom, INTERVALS, type Picked, pickedFrom, REPEATS } from './repeats.ts';
import type { FormPart } from './values.ts';

const TIMES_SHOWN = 3;
// That month began on a Monday.
const weekdayName = (day: number, language: string): string =>
  new Date(2024, 0, day).toLocaleDateString(language, { weekday: 'long' });

export function ScheduleFields({ values: { cron, timeZone }, change }: FormPart): ReactNode {
  const say = useTaskWords();
  const language = useApp((app) => app.preferences.spoken);
  // Kept apart from the expression, so that typing one which the picker knows does not take the box away.
  const [picked, setPicked] = useState(() => pickedFrom(cron));
  const { repeat, time, weekday, interval } = picked;
  function pick(changed: Partial<Picked>): void {
    const next = { ...picked, ...changed };
    setPicked(next);
    if (next.time) change({ cron: cronFrom(next) ?? cron });
  }
  return (
    <>
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <PickOne
          label={say('form.repeat')}
          value={repeat}
          options={REPEATS.map((each) => [each, say(`repeat.${each}`)])}
          onChange={(each) => pick({ repeat: each })}
        />
        {repeat === 'minutes' && (
          <PickOne
            label={say('form.every')}
            value={interval}
            options={INTERVALS.map((each) => [each, each])}
            onChange={(each) => pick({ interval: each })}
          />
        )}
        {repeat === 'weekly' && (
          <PickOne
            label={say('form.on')}
            value={weekday}
            options={[1, 2, 3, 4, 5, 6, 7].map((day) => [String(day % 7), weekdayName(day, language)])}
            onChange={(day) => pick({ weekday: day })}
          />
        )}
        {['daily', 'weekdays', 'weekly'].includes(repeat) && (
          <Field
            label={say('form.at')}
            type="time"
            required
            value={time}
            onChange={({ target }) => pick({ time: target.value })}
          />
        )}
        {repeat === 'cron' && (
          <Field
            label={say('form.cron')}
            required
            className="font-mono text-xs"
            value={cron}
            onChange={({ target }) => change({ cron: target.value })}
          />
        )}
      </div>
      <Preview schedule={{ cron: tidyCron(cron), timeZone: timeZone || undefined }} />
    </>
  );
}

function timesOf(schedule: Schedule): number[] | ReturnType<typeof problemOf> {
  try {
    return nextTimes(schedule, Date.now(), TIMES_SHOWN);
  } catch (error) {
    return problemOf(error);
  }
}

function Preview({ schedule }: { schedule: Schedule }): ReactNode {
  const say = useTaskWords();
  const language = useApp((app) => app.preferences.spoken);
  const times = timesOf(schedule);
  if (!Array.isArray(times)) return <ProblemNote tone="warn" problem={times} />;
  return (
    <p role="status" className="rounded-lg bg-well px-3 py-2">
      {scheduleInWords(schedule, language)}
      <span className="block text-xs text-faint">
        {say('form.next', { times: times.map((time) => timeInWords(time, language)).join(' · ') })}
      </span>
    </p>
  );
}
