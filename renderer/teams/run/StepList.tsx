import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamView } from '../../../shared/teams/view.ts';
import { StepRow } from './StepLine.tsx';
import { titleOf } from './titles.ts';

const MOST_LISTED = 12;
/** Of a large team, what needs a look is listed first. */
const URGENCY = ['failed', 'running', 'stopped', 'pending', 'passed', 'skipped'];

export function StepList({ team, onOpen }: { team: TeamView; onOpen: (stepId: string) => void }): ReactNode {
  const { t } = useTranslation();
  const all = team.team.steps;
  const urgency = ({ id }: { id: string }): number => URGENCY.indexOf(team.steps[id]?.status ?? 'pending');
  const listed = new Set(all.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, MOST_LISTED));
  return (
    <ul aria-label={t('teams.run.steps')} className="py-1">
      {all
        .filter((step) => listed.has(step))
        .map((step) => (
          <StepRow key={step.id} teamId={team.id} stepId={step.id} title={titleOf(team, step, t)} onOpen={onOpen} />
        ))}
      {all.length > listed.size && (
        <li className="py-1 pl-8.5 text-xs text-faint">{t('teams.run.more', { count: all.length - listed.size })}</li>
      )}
    </ul>
  );
}

/** The servers that a team's steps left running. Each address is already one that the user's own browser reaches. */
export function ServerLinks({ team }: { team: TeamView }): ReactNode {
  return Object.entries(team.steps).map(
    ([id, { result }]) =>
      result?.url && (
        <a
          key={id}
          href={result.url}
          target="_blank"
          rel="noreferrer"
          className="flex h-8 items-center gap-2 border-t px-3 text-accent hover:underline"
        >
          <ExternalLink />
          <span className="truncate">{result.url}</span>
        </a>
      ),
  );
}

export function Progress({ team }: { team: TeamView }): ReactNode {
  const { t } = useTranslation();
  const steps = Object.values(team.steps);
  const done = steps.filter(({ status }) => status === 'passed' || status === 'skipped').length;
  return (
    <span role="status" className="min-w-0 truncate text-xs text-faint tabular-nums">
      {t(`teams.status.${team.status}`)} · {t('teams.run.progress', { done, count: steps.length })}
    </span>
  );
}
