import cronstrue from 'cronstrue';
import 'cronstrue/locales/zh_CN.js';
import type { Language } from '../settings.ts';
import type { Schedule } from './schedule.ts';

/** The library keeps English order and commas: “在09:00, 每天” for “每天 09:00”. */
function inChineseOrder(words: string): string {
  const [time = '', ...days] = words.split(', ');
  if (!/^在 ?\d\d:\d\d$/.test(time) || days.length === 0) return words.replaceAll(', ', '，');
  return `${days.join('，')} ${time.slice(1).trim()}`;
}

export function scheduleInWords({ cron, timeZone }: Schedule, language: Language): string {
  const locale = language.replace('-', '_');
  try {
    // "At 09:00" needs its "every day", and "Every 15 minutes" does not.
    const told = cronstrue.toString(cron, {
      locale,
      use24HourTimeFormat: true,
      verbose: /^[\d,]+ [\d,]+ /.test(cron),
    });
    const words = language === 'zh-CN' ? inChineseOrder(told) : told;
    return timeZone ? `${words} (${timeZone})` : words;
  } catch {
    return cron;
  }
}
