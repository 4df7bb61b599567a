import { Workflow } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { useTranslation } from 'react-i18next';
import { useChat } from '../state/chat.ts';
import { Button } from '../ui/Button.tsx';
import { Elapsed } from '../ui/Elapsed.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { goTo } from './place.ts';
import { TEAM_ICONS } from './run/step-facts.ts';
import { Progress, ServerLinks, StepList } from './run/StepList.tsx';

/** A team's run, as a row of a chat. */
export default function TeamCard({ teamId }: { teamId: string }): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const team = useChat(({ view }) => view.teams[teamId]);
  const open = useCallback(
    (stepId?: string) => {
      if (runId) goTo({ kind: 'run', runId, teamId, stepId });
    },
    [runId, teamId],
  );
  if (!team) return null;
  return (
    <div className="py-1.5">
      <section aria-label={t('teams.run.of', { name: team.team.name })} className="card">
        <div className="flex h-10 items-center gap-2 border-b bg-well pr-1.5 pl-3">
          <StatusIcon status={TEAM_ICONS[team.status]} />
          <h3 className="max-w-2/5 shrink-0 truncate font-semibold">{team.team.name}</h3>
          <Progress team={team} />
          {team.status !== 'interrupted' && <Elapsed from={team.startedAt} to={team.endedAt} />}
          <Button className="ml-auto text-xs" onClick={() => open()}>
            <Workflow />
            {t('teams.run.openCanvas')}
          </Button>
        </div>
        <StepList team={team} onOpen={open} />
        <ServerLinks team={team} />
      </section>
    </div>
  );
}
