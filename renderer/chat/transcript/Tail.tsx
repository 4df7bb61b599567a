import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useChat } from '../../state/chat.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { awaitedTeam, openCallOf } from '../run-facts.ts';
import { Reply, UserBubble } from './Messages.tsx';

/** What is happening now: the streaming reply, a wait for the model, and messages not yet delivered. */
export function Tail({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => view.agents[agentId]);
  const team = useChat(({ view }) => awaitedTeam(view, agentId));
  if (!agent) return null;
  const { draft, retry, queued, items } = agent;
  // A run's own agent is queued only while a server loads its model.
  const isBusy = agent.status === 'working' || (agent.status === 'queued' && !agent.parentId);
  const awaitsModel = isBusy && !draft.text && !draft.reasoning && !retry && !openCallOf(agent);
  return (
    <ErrorBoundary>
      <Reply id={`${agentId}/${items.length}/draft`} text={draft.text} reasoning={draft.reasoning} streaming />
      {awaitsModel && team === undefined && (
        <p className="flex h-8 items-center gap-2 px-2 text-faint">
          <StatusIcon status="working" />
          {t('transcript.thinking')}
        </p>
      )}
      {retry && (
        <div className="py-1.5">
          <ProblemNote
            tone="warn"
            title={t('transcript.retrying', { attempt: retry.attempt, seconds: Math.ceil(retry.waitMs / 1000) })}
            problem={retry.problem}
          />
        </div>
      )}
      {queued.map(({ messageId, message }) => (
        <UserBubble key={messageId} message={message} queued />
      ))}
    </ErrorBoundary>
  );
}
