import { clsx } from 'clsx';
import type { TFunction } from 'i18next';
import { Bot, Cpu, FoldVertical, ListChecks, type LucideIcon, MessageSquare, Sparkles } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Sender } from '../../shared/events.ts';
import type { Timeline, TimelineStep } from '../../shared/records.ts';
import { formatDuration, marksOf } from '../../shared/step-text.ts';
import { lookOfTool } from '../chat/transcript/tool-looks.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { priceOf, share } from './format.ts';
import { compact } from '../../shared/amounts.ts';
import { Cell, Columns } from './Listbox.tsx';

const ICONS = {
  message: MessageSquare,
  agent: Bot,
  model: Cpu,
  compaction: FoldVertical,
  consultation: Sparkles,
  check: ListChecks,
};
const MARK_LOOKS = { failed: 'bg-bad-wash text-bad', undone: 'bg-hover text-soft' };
const BAR_LOOKS: Partial<Record<TimelineStep['kind'], string>> = {
  agent: 'bg-edge',
  tool: 'bg-faint',
  check: 'bg-faint',
};

export function lookOfStep({ kind, name }: TimelineStep, t: TFunction): { Icon: LucideIcon; label: string } {
  if (kind === 'tool') return lookOfTool(name, t);
  if (kind === 'message') return { Icon: ICONS[kind], label: t(`runs.senders.${name as Sender}`) };
  return { Icon: ICONS[kind], label: kind === 'agent' || kind === 'model' ? name : t(`runs.steps.${kind}`) };
}

export function StepColumns(): ReactNode {
  const { t } = useTranslation();
  return (
    <Columns>
      <span className="flex-1">{t('runs.step')}</span>
      <Cell className="w-12">{t('runs.time')}</Cell>
      <Cell className="w-11">{t('runs.tokens')}</Cell>
      <Cell className="hidden w-11 @xl:block">{t('runs.cached')}</Cell>
      <Cell className="w-16">{t('runs.cost')}</Cell>
      <span className="ml-2 hidden w-[15cqw] @2xl:block">{t('runs.inTurn')}</span>
    </Columns>
  );
}

interface Props {
  step: TimelineStep;
  turn?: Timeline['turns'][number];
  isLive: boolean;
}

export const StepRow = memo(function StepRow({ step, turn, isLive }: Props): ReactNode {
  const { t } = useTranslation();
  const { kind, depth, summary, from, to, status, spend, matches } = step;
  const { Icon, label } = lookOfStep(step, t);
  const isOpen = to === undefined && !status;
  const state = isOpen ? (isLive ? 'working' : 'interrupted') : status;
  return (
    <>
      <span className="flex min-w-0 flex-1 items-center gap-2 overflow-hidden" style={{ paddingLeft: depth * 14 }}>
        {state && state !== 'done' && state !== 'failed' ? (
          <StatusIcon status={state} />
        ) : (
          <Icon className="text-faint" />
        )}
        <span
          className={clsx(
            'max-w-40 shrink-0 truncate',
            kind === 'agent' || kind === 'message' ? 'font-medium' : 'text-soft',
          )}
        >
          {label}
        </span>
        <span
          className={clsx(
            'min-w-0 truncate',
            (kind === 'tool' || kind === 'check') && 'font-mono text-xs',
            matches ? 'text-accent' : kind === 'message' ? 'text-ink' : 'text-faint',
          )}
        >
          {summary}
        </span>
        <Marks step={step} />
      </span>
      <Cell className="w-12">{kind !== 'message' && to !== undefined && formatDuration(to - from)}</Cell>
      <Cell className="w-11">{spend && compact(spend.input + spend.output)}</Cell>
      <Cell className="hidden w-11 @xl:block">{spend && share(spend.cacheRead, spend.input)}</Cell>
      <Cell className="w-16">{spend && priceOf(spend, t)}</Cell>
      <span className="relative ml-2 hidden h-1.5 w-[15cqw] shrink-0 @2xl:block">
        {turn && kind !== 'message' && <Span step={step} turn={turn} />}
      </span>
    </>
  );
});

export function Marks({ step }: { step: TimelineStep }): ReactNode {
  const { t } = useTranslation();
  return marksOf(step).map((mark) => (
    <span
      key={mark}
      className={clsx(
        'shrink-0 rounded px-1.5 text-xs',
        mark === 'failed' || mark === 'undone' ? MARK_LOOKS[mark] : 'bg-warn-wash text-warn',
      )}
    >
      {t(`runs.marks.${mark}`)}
    </span>
  ));
}

/** Against its own turn, since days may lie between two. */
function Span({ step, turn }: Required<Pick<Props, 'step' | 'turn'>>): ReactNode {
  const percent = (time: number): number =>
    Math.min(100, (100 * (time - turn.from)) / Math.max(1, turn.to - turn.from));
  const left = percent(step.from);
  return (
    <span
      className={clsx(
        'absolute h-full min-w-0.5 rounded-xs',
        step.status === 'failed' ? 'bg-bad' : (BAR_LOOKS[step.kind] ?? 'bg-accent-fill'),
      )}
      style={{ left: `${left}%`, width: `${percent(step.to ?? turn.to) - left}%` }}
    />
  );
}
