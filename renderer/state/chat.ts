import { create } from 'zustand';
import type { Draft, RunSummary } from '../../shared/engine-api.ts';
import type { AnyEvent } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import type { Autonomy } from '../../shared/settings.ts';
import { useApp } from './app.ts';
import { moveDraft } from './drafts.ts';
import { call } from './main-process.ts';

export type PanelTab = 'team' | 'changes' | 'processes';

interface ChatState {
  runs: RunSummary[];
  /** Absent for a chat that has no message yet. */
  runId?: string;
  view: RunView;
  /** Picked for the next turn. */
  autonomy?: Autonomy;
  selectedAgent?: string;
  /** Absent until the user decides; the panel then opens when it has something to show. */
  panelOpen?: boolean;
  panelTab: PanelTab;
  /** Rows that the user opened or closed. Kept here, because a row that scrolls away is unmounted. */
  disclosed: Record<string, boolean>;
}

export const useChat = create<ChatState>(() => ({ runs: [], view: EMPTY_RUN, panelTab: 'team', disclosed: {} }));

export function openChat(runId: string | undefined): void {
  useApp.setState({ screen: 'chat' });
  if (runId !== useChat.getState().runId) {
    useChat.setState({ runId, view: EMPTY_RUN, autonomy: undefined, selectedAgent: undefined, disclosed: {} });
  }
  void call('watchRun', runId);
}

export function loadRun(runId: string, events: AnyEvent[]): void {
  if (runId === useChat.getState().runId) useChat.setState({ view: foldRun(EMPTY_RUN, events) });
}

export function advanceRun(runId: string, events: AnyEvent[]): void {
  const { runId: shown, view } = useChat.getState();
  // An empty view awaits `loadRun`, which will cover these events.
  if (runId === shown && view !== EMPTY_RUN) useChat.setState({ view: foldRun(view, events) });
}

export async function refreshRuns(): Promise<void> {
  const { workspace } = useApp.getState();
  if (!workspace) return;
  const runs = await call('listRuns', workspace);
  if (workspace === useApp.getState().workspace) useChat.setState({ runs });
}

export const autonomyOf = (chat: ChatState, fallback: Autonomy): Autonomy =>
  chat.autonomy ?? chat.view.autonomy ?? fallback;

const nextAutonomy = (): Autonomy => autonomyOf(useChat.getState(), useApp.getState().preferences.autonomy);

/** A new chat's draft is kept under its folder. */
export const draftKeyOf = (workspace: string, runId: string | undefined): string => runId ?? workspace;

export async function sendMessage(workspace: string, runId: string | undefined, draft: Draft): Promise<void> {
  if (runId) return call('send', runId, draft, nextAutonomy());
  const started = await call('start', workspace, draft, nextAutonomy());
  const stillHere = useChat.getState().runId === undefined && useApp.getState().workspace === workspace;
  if (!stillHere) return;
  moveDraft(draftKeyOf(workspace, undefined), started);
  useChat.setState({ runId: started });
  void call('watchRun', started);
}

/** Acts on the chat that is shown. A failure becomes a notice. */
export function withRun(act: (runId: string) => Promise<void>): void {
  const { runId } = useChat.getState();
  if (runId) void act(runId);
}

export const resumeRun = (): void => withRun((runId) => call('resume', runId, nextAutonomy()));

export const stopAgent = (agentId?: string): void => withRun((runId) => call('stop', runId, agentId));

export async function renameChat(runId: string, title: string): Promise<void> {
  await call('renameRun', runId, title);
  await refreshRuns();
}

export async function deleteChat(runId: string): Promise<void> {
  await call('deleteRun', runId);
  moveDraft(runId, undefined);
  if (runId === useChat.getState().runId) openChat(undefined);
  await refreshRuns();
}

export const showAgent = (selectedAgent: string): void =>
  useChat.setState({ selectedAgent, panelOpen: true, panelTab: 'team' });

export function useDisclosure(id: string, openAtFirst = false): [open: boolean, toggle: () => void] {
  const open = useChat(({ disclosed }) => disclosed[id]) ?? openAtFirst;
  return [open, () => useChat.setState(({ disclosed }) => ({ disclosed: { ...disclosed, [id]: !open } }))];
}
