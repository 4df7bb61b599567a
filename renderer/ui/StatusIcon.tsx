import { Check, CircleDashed, CirclePause, CircleSlash, CircleX, Hand, LoaderCircle } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';

const LOOKS = {
  queued: [CircleDashed, 'text-faint'],
  // In steps, so that a long run does not repaint at the display's full rate.
  working: [LoaderCircle, 'text-accent motion-safe:animate-[spin_1s_steps(16)_infinite]'],
  waiting: [Hand, 'text-warn'],
  done: [Check, 'text-good'],
  failed: [CircleX, 'text-bad'],
  limit: [CirclePause, 'text-warn'],
  stopped: [CircleSlash, 'text-faint'],
  interrupted: [CirclePause, 'text-warn'],
} as const;

export type Status = keyof typeof LOOKS;

/** Each state has a shape and a name as well as a colour. */
export const StatusIcon = memo(function StatusIcon({ status }: { status: Status }): ReactNode {
  const { t } = useTranslation();
  const [Icon, look] = LOOKS[status];
  return <Icon role="img" aria-label={t(`status.${status}`)} className={look} />;
});
