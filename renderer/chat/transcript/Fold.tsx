import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDisclosure } from '../../state/chat.ts';

interface Props {
  id: string;
  icon?: ReactNode;
  label?: string;
  subject?: ReactNode;
  /** Whether the subject is words and not code. */
  prose?: boolean;
  facts?: ReactNode;
  openAtFirst?: boolean;
  /** Keeps the card's border while closed. */
  boxed?: boolean;
  /** Controls of their own, before and after the line. */
  before?: ReactNode;
  after?: ReactNode;
  children: ReactNode;
}

/** One quiet line that opens into a card. */
export function Fold(props: Props): ReactNode {
  const { id, icon, label, subject, prose, facts, openAtFirst, boxed, before, after, children } = props;
  const [open, toggle] = useDisclosure(id, openAtFirst);
  return (
    <div className={clsx(open && !boxed && 'py-1')}>
      <div className={open || boxed ? 'card' : 'rounded-lg border border-transparent'}>
        <div className="flex items-center">
          {before}
          <button
            type="button"
            aria-expanded={open}
            onClick={toggle}
            className={clsx(
              'flex min-w-0 flex-1 items-center gap-2 px-2 text-left text-faint hover:bg-hover',
              open || boxed ? 'h-8' : 'h-6.5 rounded-md',
            )}
          >
            {icon}
            {label && <span className="shrink-0 font-medium text-soft">{label}</span>}
            <span className={clsx('min-w-0 flex-1 truncate', !prose && 'font-mono text-xs', !label && 'text-ink')}>
              {subject}
            </span>
            <span className="flex shrink-0 items-center gap-2 text-xs tabular-nums">{facts}</span>
            <ChevronRight className={clsx('size-3', open && 'rotate-90')} />
          </button>
          {after}
        </div>
        {open && <div className="divide-y border-t empty:hidden">{children}</div>}
      </div>
    </div>
  );
}
