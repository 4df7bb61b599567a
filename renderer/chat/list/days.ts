export type Day = 'today' | 'yesterday' | 'week' | 'older';

/** By the local calendar, so that a day with a clock change still counts as one. */
export function dayOf(time: number, now: Date): Day {
  const midnight = (daysAgo: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  if (time >= midnight(0)) return 'today';
  if (time >= midnight(1)) return 'yesterday';
  return time >= midnight(7) ? 'week' : 'older';
}
