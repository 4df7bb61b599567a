import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { ROOT_AGENT } from '../../../shared/events.ts';
import { stopAgent, useChat } from '../../state/chat.ts';
import { StopButton } from '../../ui/Button.tsx';
import { Hint } from '../../ui/Page.tsx';
import { AgentTree } from '../AgentTree.tsx';
import { SteerBox } from '../composer/SteerBox.tsx';
import { isAtWork } from '../run-facts.ts';
import { SpendLabel } from '../SpendLabel.tsx';
import { Transcript } from '../transcript/Transcript.tsx';

export function Team(): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const firstChild = useChat(({ view }) => view.agents[ROOT_AGENT]?.childIds[0]);
  const selected = useChat((chat) => chat.selectedAgent) ?? firstChild;
  if (!runId || !selected) return <Hint>{t('panel.noTeam')}</Hint>;
  return (
    <>
      <div className="max-h-[35%] shrink-0 overflow-y-auto border-b p-2">
        <AgentTree agentId={ROOT_AGENT} selected={selected} />
      </div>
      {selected === ROOT_AGENT ? (
        <Hint>{t('panel.pickAgent')}</Hint>
      ) : (
        <Subagent key={`${runId}/${selected}`} runId={runId} agentId={selected} />
      )}
    </>
  );
}

function Subagent({ runId, agentId }: { runId: string; agentId: string }): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => view.agents[agentId]);
  if (!agent) return null;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="max-w-2/5 shrink-0 truncate font-semibold">{agentId}</h2>
        <span className="shrink-0 grow text-xs text-faint">
          {t('panel.step', { step: agent.step, max: agent.maxSteps })}
        </span>
        <SpendLabel spend={agent.spend} />
        {isAtWork(agent) && (
          <StopButton label={t('panel.stop', { name: agentId })} onClick={() => stopAgent(agentId)} />
        )}
      </div>
      <Transcript agentId={agentId} />
      <SteerBox runId={runId} agentId={agentId} />
    </>
  );
}
