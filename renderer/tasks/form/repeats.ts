// The common schedules, which the form offers in place of cron.

export const REPEATS = ['minutes', 'hourly', 'daily', 'weekdays', 'weekly', 'cron'] as const;
/** Those that divide an hour, so that they are evenly apart. */
export const INTERVALS = ['5', '10', '15', '20', '30'];

export interface Picked {
  repeat: (typeof REPEATS)[number];
  /** HH:MM. */
  time: string;
  /** 0 is Sunday. */
  weekday: string;
  interval: string;
}

export function pickedFrom(cron: string): Picked {
  const picked = { time: '09:00', weekday: '1', interval: '15' };
  const [, interval = ''] = /^\*\/(\d+) \* \* \* \*$/.exec(cron) ?? [];
  if (INTERVALS.includes(interval)) return { ...picked, repeat: 'minutes', interval };
  if (cron === '0 * * * *') return { ...picked, repeat: 'hourly' };
  const [, minute, hour, days] = /^([1-5]?\d) (1?\d|2[0-3]) \* \* (\*|1-5|[0-6])$/.exec(cron) ?? [];
  if (!minute || !hour || !days) return { ...picked, repeat: 'cron' };
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (days === '*' || days === '1-5') return { ...picked, time, repeat: days === '*' ? 'daily' : 'weekdays' };
  return { ...picked, time, repeat: 'weekly', weekday: days };
}

export function cronFrom({ repeat, time, weekday, interval }: Picked): string | undefined {
  const [hour, minute] = time.split(':').map(Number);
  const on = (days: string): string => `${minute} ${hour} * * ${days}`;
  return {
    minutes: `*/${interval} * * * *`,
    hourly: '0 * * * *',
    daily: on('*'),
    weekdays: on('1-5'),
    weekly: on(weekday),
    cron: undefined,
  }[repeat];
}
