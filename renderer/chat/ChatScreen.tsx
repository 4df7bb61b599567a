import { PanelRight } from 'lucide-react';
import { type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { ROOT_AGENT } from '../../shared/events.ts';
import { CommandButton } from '../app/CommandButton.tsx';
import { MissingServerHint } from '../settings/LanguageServers.tsx';
import { SingleAgentNote } from '../settings/profiles/SingleAgentNote.tsx';
import { useChat } from '../state/chat.ts';
import { useLayout } from '../state/layout.ts';
import { useReview } from '../state/review.ts';
import { Bar, BarTitle } from '../ui/Page.tsx';
import { HeldPages } from './browser/HeldPages.tsx';
import { useRoom } from './browser/use-room.ts';
import { ChatComposer } from './composer/ChatComposer.tsx';
import { ContextMeter } from './context/ContextMeter.tsx';
import { HeldResultNote } from './HeldResultNote.tsx';
import { ChatList } from './list/ChatList.tsx';
import { NewChat } from './NewChat.tsx';
import { PinnedProposals } from './Proposals.tsx';
import { Requests } from './requests/Requests.tsx';
import { RightsBanners } from './RightsBanners.tsx';
import { RunChips } from './RunChips.tsx';
import { SpendLabel } from './SpendLabel.tsx';
import { PinnedTodos } from './Todos.tsx';
import { Transcript } from './transcript/Transcript.tsx';
import { UndoNotes } from './undo/UndoNotes.tsx';
import { SidePanel } from './panel/SidePanel.tsx';
import { UndoDialog } from './undo/UndoDialog.tsx';

export function ChatScreen({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const layout = useLayout();
  const side = useRoom(layout.roomy);
  return (
    <div className="flex min-h-0 flex-1">
      {layout.list && <ChatList workspace={workspace} />}
      <Group className="min-w-0 flex-1">
        <Panel id="chat" minSize={440}>
          <Conversation workspace={workspace} panelOpen={layout.panel} />
        </Panel>
        {layout.panel && (
          <>
            <Separator
              aria-label={t('panel.resize')}
              className="w-px bg-line outline-offset-0 data-[separator=hover]:bg-accent"
            />
            <Panel id="side" panelRef={side} defaultSize="37%" minSize={340}>
              <SidePanel />
            </Panel>
          </>
        )}
      </Group>
    </div>
  );
}

function Conversation({ workspace, panelOpen }: { workspace: string; panelOpen: boolean }): ReactNode {
  const runId = useChat((chat) => chat.runId);
  const undoing = useReview((review) => review.undoing);
  return (
    <div className="@container flex h-full flex-col">
      <ChatBar workspace={workspace} panelOpen={panelOpen} />
      <SingleAgentNote />
      <RightsBanners workspace={workspace} />
      {!runId && <MissingServerHint workspace={workspace} />}
      {runId ? <Transcript key={runId} agentId={ROOT_AGENT} /> : <NewChat workspace={workspace} />}
      <div className="column flex flex-col gap-2 pb-3">
        <UndoNotes />
        <HeldResultNote />
        <HeldPages />
        <PinnedTodos />
        <PinnedProposals />
        <Requests />
        <ChatComposer workspace={workspace} />
      </div>
      {runId && undoing && <UndoDialog runId={runId} target={undoing} />}
    </div>
  );
}

function ChatBar({ workspace, panelOpen }: { workspace: string; panelOpen: boolean }): ReactNode {
  const { t } = useTranslation();
  const title = useChat(({ runs, runId }) => runs.find(({ id }) => id === runId)?.title);
  const spend = useChat((chat) => chat.view.spend);
  return (
    <Bar>
      <BarTitle>{title || t('command.newChat')}</BarTitle>
      <SpendLabel spend={spend} />
      <ContextMeter workspace={workspace} />
      {!panelOpen && (
        <>
          <RunChips />
          <CommandButton command="togglePanel" icon={PanelRight} />
        </>
      )}
    </Bar>
  );
}
