import { clsx } from 'clsx';
import { CircleAlert, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Problem } from '../../shared/problems.ts';
import { describeProblem } from '../../shared/translate.ts';
import { IconButton } from './Button.tsx';

const TONES = {
  bad: { Icon: CircleAlert, box: 'border-bad/30 bg-bad-wash', icon: 'text-bad' },
  warn: { Icon: TriangleAlert, box: 'border-warn/30 bg-warn-wash', icon: 'text-warn' },
};

interface NoteProps {
  tone?: keyof typeof TONES;
  title?: string;
  /** Across the top of a screen, instead of in a box. */
  banner?: boolean;
  onDismiss?: () => void;
  /** Buttons that lead to the remedy. */
  children?: ReactNode;
}

/** A problem's sentence, in the user's language. */
export function ProblemNote({ problem, ...rest }: NoteProps & { problem: Problem }): ReactNode {
  const { i18n } = useTranslation();
  return <Warning body={describeProblem(i18n, problem)} {...rest} />;
}

export function Warning({
  body,
  tone = 'bad',
  title,
  banner,
  onDismiss,
  children,
}: NoteProps & { body: ReactNode }): ReactNode {
  const { t } = useTranslation();
  const { Icon, box, icon } = TONES[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('flex gap-2.5 px-3 py-2', box, banner ? 'border-b' : 'rounded-lg border')}
    >
      <Icon className={clsx('mt-0.75', icon)} />
      <div className="min-w-0 flex-1">
        {title && <p className="font-medium">{title}</p>}
        <div className="wrap-anywhere">{body}</div>
        {children && <div className="mt-2 mb-1 flex gap-2">{children}</div>}
      </div>
      {onDismiss && <IconButton icon={X} label={t('common.dismiss')} onClick={onDismiss} className="-my-1 -mr-2" />}
    </div>
  );
}
