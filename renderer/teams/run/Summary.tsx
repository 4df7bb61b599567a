import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamView } from '../../../shared/teams/view.ts';
import { Output } from '../../chat/transcript/Output.tsx';
import { useChat } from '../../state/chat.ts';
import { GroupHeading } from '../../ui/Page.tsx';
import { ProblemNote, Warning } from '../../ui/ProblemNote.tsx';
import { isUnderWay } from './step-facts.ts';
import { ServerLinks, StepList } from './StepList.tsx';

/** A run as a whole: what it was asked, its steps, what was sent back, and what is left. */
export function Summary({ team, onOpen }: { team: TeamView; onOpen: (stepId: string) => void }): ReactNode {
  const { t } = useTranslation();
  const problem = useChat(({ view }) => view.outcome?.problem);
  const left = Object.entries(team.steps).flatMap(([id, { status }]) =>
    status === 'passed' || status === 'skipped' ? [] : id,
  );
  const asked = [team.input, ...Object.entries(team.inputs).map(([name, value]) => `${name}: ${String(value)}`)];
  return (
    <div className="min-h-0 flex-1 overflow-y-auto px-3 pb-3">
      {!isUnderWay(team) && team.status !== 'passed' && (
        <div className="flex flex-col gap-2 pt-3">
          {problem && team.status === 'failed' && <ProblemNote problem={problem} />}
          <Warning
            tone="warn"
            title={t('teams.run.left', { count: left.length })}
            body={<p className="line-clamp-4">{left.join(', ')}</p>}
          />
        </div>
      )}
      {asked.some(Boolean) && (
        <>
          <GroupHeading>{t('teams.run.asked')}</GroupHeading>
          <p className="line-clamp-6 px-2 wrap-anywhere whitespace-pre-wrap">{asked.filter(Boolean).join('\n')}</p>
        </>
      )}
      <GroupHeading>{t('teams.run.steps')}</GroupHeading>
      <div className="card">
        <StepList team={team} onOpen={onOpen} />
        <ServerLinks team={team} />
      </div>
      {team.sendBacks.length > 0 && <GroupHeading>{t('teams.run.sendBacks')}</GroupHeading>}
      {team.sendBacks.map(({ from, to, evidence }, index) => (
        <details key={index} className="card mb-2" open={index === team.sendBacks.length - 1}>
          <summary className="cursor-default px-3 py-1.5 hover:bg-hover">
            {t('teams.run.sendBack', { from, to: to.join(', ') })}
          </summary>
          <Output text={evidence} fromEnd />
        </details>
      ))}
    </div>
  );
}
