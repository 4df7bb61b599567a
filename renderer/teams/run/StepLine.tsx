// The live parts of a step. Each reads only its own facts, so that an event redraws no other step.
import { clsx } from 'clsx';
import {
  Check,
  CircleDashed,
  CircleSlash,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  SkipForward,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { RunView } from '../../../shared/run-view.ts';
import { describeProblem } from '../../../shared/translate.ts';
import { Activity } from '../../chat/AgentTree.tsx';
import { useChat } from '../../state/chat.ts';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { teamSpend, type StepState, stepOf, useStepState } from './step-facts.ts';
import { roughDollars } from '../../../shared/amounts.ts';

interface Props {
  teamId: string;
  stepId: string;
}

const LOOKS: Record<StepState, [LucideIcon, string]> = {
  pending: [CircleDashed, 'text-faint'],
  running: [LoaderCircle, 'text-accent motion-safe:animate-[spin_1s_steps(16)_infinite]'],
  waiting: [Hand, 'text-warn'],
  passed: [Check, 'text-good'],
  failed: [CircleX, 'text-bad'],
  skipped: [SkipForward, 'text-faint'],
  stopped: [CircleSlash, 'text-faint'],
};

export function StateIcon({ state }: { state: StepState }): ReactNode {
  const { t } = useTranslation();
  const [Icon, look] = LOOKS[state];
  // The box turns rather than the drawing, which would be laid out again at each turn.
  return (
    <span role="img" aria-label={t(`teams.state.${state}`)} className={clsx('shrink-0', look)}>
      <Icon />
    </span>
  );
}

/** The steps under way in the teams inside a step. */
function innerWork(view: RunView, { teamId, stepId }: Props): string {
  return (stepOf(view, teamId, stepId)?.entries ?? [])
    .flatMap(({ innerTeamId }) => Object.entries(view.teams[innerTeamId ?? '']?.steps ?? {}))
    .flatMap(([id, { status }]) => (status === 'running' ? id : []))
    .join(', ');
}

/** What a step is doing now, or how it ended. */
export function StepAction({ teamId, stepId }: Props): ReactNode {
  const { t, i18n } = useTranslation();
  const step = useChat(({ view }) => stepOf(view, teamId, stepId));
  const state = useStepState(teamId, stepId) ?? 'pending';

  function words(): ReactNode {
    if (state === 'running') return <CurrentAction teamId={teamId} stepId={stepId} />;
    const from = step?.feedback[0]?.from;
    if (state === 'pending' && from) return t('teams.run.sentBackBy', { from });
    if (state === 'failed' && step?.result?.problem) return describeProblem(i18n, step.result.problem);
    return step?.result?.url ?? t(`teams.state.${state}`);
  }

  const colour = { waiting: 'text-warn', failed: 'text-bad' }[state as string] ?? 'text-faint';
  return <span className={clsx('min-w-0 flex-1 truncate text-xs', colour)}>{words()}</span>;
}

function CurrentAction(props: Props): ReactNode {
  const { t } = useTranslation();
  const inner = useChat(({ view }) => innerWork(view, props));
  const agent = useChat(({ view }) =>
    stepOf(view, props.teamId, props.stepId)
      ?.entries.map(({ agentId }) => view.agents[agentId ?? ''])
      .find((each) => each?.status === 'working'),
  );
  return agent ? <Activity agent={agent} status="working" /> : inner || t('teams.state.running');
}

/** Its attempt, its progress through a list, its cost and its time. */
export function StepFigures({ teamId, stepId }: Props): ReactNode {
  const { t } = useTranslation();
  const step = useChat(({ view }) => stepOf(view, teamId, stepId));
  const cost = useChat(({ view }) => teamSpend(view, teamId, [stepId]).cost);
  if (!step) return null;
  const { attempt, entries, status, startedAt, endedAt } = step;
  const figures = [
    entries.length > 1 && `${entries.filter(({ ended }) => ended).length}/${entries.length}`,
    attempt > 1 && t('teams.run.attempt', { attempt }),
    cost > 0 && roughDollars(cost),
  ].filter(Boolean);
  return (
    <>
      {figures.length > 0 && <span className="shrink-0 text-xs text-faint tabular-nums">{figures.join(' · ')}</span>}
      {(status === 'running' || endedAt !== undefined) && <Elapsed from={startedAt} to={endedAt} />}
    </>
  );
}

/** A step as one line of a list. */
export const StepRow = memo(function StepRow({
  teamId,
  stepId,
  title,
  onOpen,
}: Props & { title: string; onOpen: (stepId: string) => void }): ReactNode {
  const state = useStepState(teamId, stepId) ?? 'pending';
  return (
    <li>
      <button
        type="button"
        onClick={() => onOpen(stepId)}
        className="flex h-7.5 w-full items-center gap-2 px-3 text-left hover:bg-hover"
      >
        <StateIcon state={state} />
        <span className="max-w-1/2 shrink-0 truncate font-medium">{title}</span>
        <StepAction teamId={teamId} stepId={stepId} />
        <StepFigures teamId={teamId} stepId={stepId} />
      </button>
    </li>
  );
});
