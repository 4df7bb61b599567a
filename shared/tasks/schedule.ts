import { Cron } from 'croner';
import { messageOf, ProblemError } from '../problems.ts';

export interface Schedule {
  cron: string;
  timeZone?: string;
}

/** As people type it, also with a Chinese keyboard. */
export const tidyCron = (typed: string): string =>
  typed
    .normalize('NFKC')
    .replace(/\s*[,、]\s*/g, ',')
    .replace(/\s+/g, ' ')
    .trim();

function parse({ cron, timeZone }: Schedule): Cron {
  try {
    Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new ProblemError('badTimeZone', { timeZone: timeZone ?? '' });
  }
  const fields = cron.split(' ').length;
  // Croner would take a date, for one run, which a task that is due again cannot have.
  if (!cron.startsWith('@') && (fields !== 5 || cron.includes(':'))) throw new ProblemError('scheduleFields', { cron });
  try {
    return new Cron(cron, { timezone: timeZone, mode: '5-part' });
  } catch (error) {
    throw new ProblemError('scheduleInvalid', { cron, detail: messageOf(error).replace(/^CronPattern: |\.$/g, '') });
  }
}

/** A time that the clocks skip comes as they change, and one that they repeat comes once. */
export function nextTimes(schedule: Schedule, after: number, count = 1): number[] {
  const times = parse(schedule).nextRuns(count, new Date(after));
  if (times.length === 0) throw new ProblemError('scheduleNever', { cron: schedule.cron });
  return times.map((time) => time.getTime());
}
