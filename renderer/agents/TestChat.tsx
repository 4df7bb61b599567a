import { SquarePen } from 'lucide-react';
import { type ReactNode, useLayoutEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { AgentText } from '../../shared/agent-editor.ts';
import type { Draft } from '../../shared/engine-api.ts';
import { ROOT_AGENT } from '../../shared/events.ts';
import { AutonomyPicker } from '../chat/composer/AutonomyPicker.tsx';
import { Composer } from '../chat/composer/Composer.tsx';
import { PinnedProposals } from '../chat/Proposals.tsx';
import { Requests } from '../chat/requests/Requests.tsx';
import { Transcript } from '../chat/transcript/Transcript.tsx';
import { changeBench, useAgents } from '../state/agents.ts';
import { borrowChat, nextAutonomy, returnChat, stopAgent, useChat } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { useReview } from '../state/review.ts';
import { IconButton, StopButton } from '../ui/Button.tsx';
import { Hint } from '../ui/Page.tsx';
import { UndoDialog } from '../chat/undo/UndoDialog.tsx';

/** A real chat with the text as it stands, saved or not. */
export function TestChat({ workspace, file, agent }: { workspace: string; file: string; agent: AgentText }): ReactNode {
  const { t } = useTranslation();
  const trial = useAgents(({ benches }) => benches[file]?.trial);
  const runId = trial?.runId;
  const working = useChat(({ view }) => view.working);
  const undoing = useReview((review) => review.undoing);
  useLayoutEffect(() => returnChat, []);
  useLayoutEffect(() => void borrowChat(runId).catch(() => changeBench(file, { trial: undefined })), [file, runId]);
  // An agent keeps the prompt and tools that it started with.
  const isStale = trial !== undefined && trial.text !== agent.text && !working;

  async function deliver(draft: Draft): Promise<void> {
    const choices = {
      autonomy: nextAutonomy(),
      trial: { ...agent, text: runId && !isStale ? trial.text : agent.text },
    };
    if (runId && !isStale) return call('send', runId, draft, choices);
    changeBench(file, { trial: { runId: await call('start', workspace, draft, choices), text: agent.text } });
  }

  return (
    <>
      {runId ? (
        <Transcript key={runId} agentId={ROOT_AGENT} />
      ) : (
        <div className="flex flex-1 items-center">
          <Hint>{t('agents.testLead')}</Hint>
        </div>
      )}
      <div className="column flex flex-col gap-2 pb-3">
        {isStale && <p className="px-1 text-xs text-faint">{t('agents.testStale')}</p>}
        <PinnedProposals />
        <Requests />
        <Composer
          draftKey={`${file}#test`}
          label={t('agents.testMessage')}
          placeholder={t('agents.testHint')}
          deliver={deliver}
        >
          <AutonomyPicker />
          <span className="flex-1" />
          {working && <StopButton label={t('command.stop')} onClick={() => stopAgent()} />}
          {runId && !working && (
            <IconButton
              icon={SquarePen}
              label={t('agents.testAgain')}
              onClick={() => changeBench(file, { trial: undefined })}
            />
          )}
        </Composer>
      </div>
      {runId && undoing && <UndoDialog runId={runId} target={undoing} />}
    </>
  );
}
