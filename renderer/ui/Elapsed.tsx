import { memo, type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';

/** By language. Making one takes milliseconds, and a team's run shows dozens of times at once. */
const formats: Record<string, Intl.DurationFormat> = {};
const formatIn = (language: string): Intl.DurationFormat =>
  (formats[language] ??= new Intl.DurationFormat(language, { style: 'narrow' }));

/** The time from `from` to `to`, or to now. Less than a second is not worth showing. */
export const Elapsed = memo(function Elapsed({ from, to }: { from?: number; to?: number }): ReactNode {
  const { i18n } = useTranslation();
  const [now, setNow] = useState(Date.now);
  const running = from !== undefined && to === undefined;
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [running]);

  const seconds = from === undefined ? 0 : Math.floor(((to ?? now) - from) / 1000);
  if (seconds < 1) return null;
  const duration = { minutes: Math.floor(seconds / 60), seconds: seconds % 60 };
  return <span className="shrink-0 text-xs text-faint tabular-nums">{formatIn(i18n.language).format(duration)}</span>;
});
