import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Autonomy } from '../../../shared/settings.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import { useApp } from '../../state/app.ts';
import { autonomyOf, stopAgent, useChat, withRun } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { Button, StopButton } from '../../ui/Button.tsx';
import { isUnderWay } from './step-facts.ts';

export const chosenAutonomy = (): Autonomy => autonomyOf(useChat.getState(), useApp.getState().preferences.autonomy);

/** Pause, resume and stop. A team inside another follows the outer one. */
export function Controls({ team }: { team: TeamView }): ReactNode {
  const { t } = useTranslation();
  const working = useChat(({ view }) => view.working);
  const { id: teamId, status } = team;
  if (team.within || status === 'passed') return null;
  if (!isUnderWay(team)) {
    const goOn = (): void =>
      withRun((runId) => call('continueTeam', runId, { teamId }, { autonomy: chosenAutonomy() }));
    return (
      <Button look="primary" disabled={working} title={t('teams.run.continueHint')} onClick={goOn}>
        <Play />
        {t('teams.run.continue')}
      </Button>
    );
  }
  const paused = status === 'paused';
  return (
    <>
      <Button
        title={paused ? undefined : t('teams.run.pauseHint')}
        onClick={() => withRun((runId) => call('pauseTeam', runId, teamId, !paused))}
      >
        {paused ? <Play /> : <Pause />}
        {t(paused ? 'teams.run.resume' : 'teams.run.pause')}
      </Button>
      <StopButton label={t('teams.run.stop')} onClick={() => stopAgent()} />
    </>
  );
}
