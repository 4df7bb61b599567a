import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useChat } from '../../state/chat.ts';
import { useDraft } from '../../state/drafts.ts';
import { call } from '../../state/main-process.ts';
import { isAtWork } from '../run-facts.ts';
import { Composer } from './Composer.tsx';

/** For writing to a subagent while it works. */
export function SteerBox({ runId, agentId }: { runId: string; agentId: string }): ReactNode {
  const { t } = useTranslation();
  const atWork = useChat(({ view }) => view.agents[agentId] !== undefined && isAtWork(view.agents[agentId]));
  const draftKey = `${runId}/${agentId}`;
  const draft = useDraft(draftKey);
  // Half-typed words stay on screen when the agent finishes.
  if (!atWork && !draft.text) return null;
  const label = t('panel.steer', { agent: agentId });
  return (
    <div className="column pb-3">
      <Composer
        draftKey={draftKey}
        label={label}
        placeholder={label}
        deliver={(words) => call('steer', runId, agentId, words)}
      />
    </div>
  );
}
