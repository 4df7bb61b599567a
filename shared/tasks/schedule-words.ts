import cronstrue from 'cronstrue';
import 'cronstrue/locales/zh_CN.js';
import type { Language } from '../settings.ts';
import type { Schedule } from './schedule.ts';

export function scheduleInWords({ cron, timeZone }: Schedule, language: Language): string {
  const locale = language.replace('-', '_');
  try {
    // "At 09:00" needs its "every day", and "Every 15 minutes" does not.
    const words = cronstrue.toString(cron, {
      locale,
      use24HourTimeFormat: true,
      verbose: /^[\d,]+ [\d,]+ /.test(cron),
    });
    return timeZone ? `${words} (${timeZone})` : words;
  } catch {
    return cron;
  }
}
