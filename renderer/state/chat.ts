import { create } from 'zustand';
import type { Draft, RunSummary } from '../../shared/engine-api.ts';
import type { AnyEvent } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import type { Answer } from '../../shared/requests.ts';
import { EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import type { Autonomy } from '../../shared/settings.ts';
import type { TeamChoice } from '../../shared/teams/api.ts';
import { isUndoEvent } from '../../shared/undo.ts';
import { useApp } from './app.ts';
import { choicesOf, choose, chosenModel, moveChoices } from './chat-choices.ts';
import { draftText, moveDraft } from './drafts.ts';
import { call } from './main-process.ts';

export type PanelTab = 'team' | 'changes' | 'browser' | 'proof' | 'processes';

interface ChatState {
  runs: RunSummary[];
  /** Absent for a chat that has no message yet. */
  runId?: string;
  view: RunView;
  /** Goes up whenever the run's turns or changed files may be different, so that they are read again. */
  revision: number;
  /** Picked for the next turn. */
  autonomy?: Autonomy;
  selectedAgent?: string;
  /** Whose page was chosen in the Browser panel. */
  pageAgent?: string;
  /** Absent until the user decides; the panel then opens when it has something to show. */
  panelOpen?: boolean;
  panelTab: PanelTab;
  /** Rows that the user opened or closed. Kept here, because a row that scrolls away is unmounted. */
  disclosed: Record<string, boolean>;
}

export const useChat = create<ChatState>(() => ({
  runs: [],
  view: EMPTY_RUN,
  revision: 0,
  panelTab: 'team',
  disclosed: {},
}));

/** The user's own chat, while another screen shows a run through this store. */
let parked: Omit<ChatState, 'runs' | 'revision'> | undefined;

/** Shows another run, or none, until `returnChat` or a change of screen. */
export function borrowChat(runId: string | undefined): Promise<void> {
  const { runs: _runs, revision: _revision, ...own } = useChat.getState();
  // A level that was picked for one test holds for the next, and never for the user's chat.
  const autonomy = parked && own.autonomy;
  parked ??= { runId: undefined, autonomy: undefined, selectedAgent: undefined, panelOpen: undefined, ...own };
  useChat.setState({ runId, view: EMPTY_RUN, autonomy, selectedAgent: undefined, panelOpen: undefined, disclosed: {} });
  return call('watchRun', runId);
}

export function returnChat(): void {
  const own = parked;
  if (!own) return;
  parked = undefined;
  useChat.setState(own);
  void call('watchRun', own.runId);
}

useApp.subscribe(({ screen, workspace }, before) => {
  if (screen !== before.screen || workspace !== before.workspace) returnChat();
});

export function openChat(runId: string | undefined): void {
  useApp.setState({ screen: 'chat' });
  if (runId !== useChat.getState().runId) {
    useChat.setState({
      runId,
      view: EMPTY_RUN,
      autonomy: undefined,
      selectedAgent: undefined,
      pageAgent: undefined,
      disclosed: {},
    });
  }
  void call('watchRun', runId);
}

export function loadRun(runId: string, events: AnyEvent[]): void {
  const { runId: shown, revision } = useChat.getState();
  if (runId === shown) useChat.setState({ view: foldRun(EMPTY_RUN, events), revision: revision + 1 });
}

const revises = (event: AnyEvent): boolean => isUndoEvent(event) || event.type.startsWith('turn.');

export function advanceRun(runId: string, events: AnyEvent[]): void {
  const { runId: shown, view, revision } = useChat.getState();
  // An empty view awaits `loadRun`, which will cover these events.
  if (runId !== shown || view === EMPTY_RUN) return;
  useChat.setState({ view: foldRun(view, events), revision: revision + Number(events.some(revises)) });
}

export async function refreshRuns(): Promise<void> {
  const { workspace } = useApp.getState();
  if (!workspace) return;
  const runs = await call('listChats', workspace, useChat.getState().runId);
  if (workspace === useApp.getState().workspace) useChat.setState({ runs });
}

/** While a turn is under way, only the level that the engine holds to is shown. */
export const autonomyOf = ({ view, autonomy }: ChatState, fallback: Autonomy): Autonomy =>
  (view.working ? undefined : autonomy) ?? view.autonomy ?? fallback;

export function chooseAutonomy(autonomy: Autonomy): void {
  useChat.setState({ autonomy });
  withRun((runId) => call('setAutonomy', runId, autonomy));
}

export const nextAutonomy = (): Autonomy => autonomyOf(useChat.getState(), useApp.getState().preferences.autonomy);

/** A new chat's draft is kept under its folder. */
export const draftKeyOf = (workspace: string, runId: string | undefined): string => runId ?? workspace;

/** A chat's check command is kept like a draft, but is not emptied by sending. */
export const checkKeyOf = (draftKey: string): string => `${draftKey}#check`;

export async function sendMessage(
  workspace: string,
  runId: string | undefined,
  draft: Draft,
  team?: TeamChoice,
): Promise<void> {
  const draftKey = draftKeyOf(workspace, runId);
  const choices = {
    autonomy: nextAutonomy(),
    model: chosenModel(draftKey),
    check: draftText(checkKeyOf(draftKey)).trim() || undefined,
    subagents: choicesOf(draftKey).noSubagents ? false : undefined,
    team,
  };
  const started = await (runId ? call('send', runId, draft, choices) : call('start', workspace, draft, choices));
  if (team) choose(draftKey, { team: undefined });
  if (!started) return;
  moveChoices(draftKey, started);
  moveDraft(checkKeyOf(draftKey), checkKeyOf(started));
  const stillHere = !parked && useChat.getState().runId === undefined && useApp.getState().workspace === workspace;
  if (!stillHere) return;
  moveDraft(draftKey, started);
  useChat.setState({ runId: started });
  void call('watchRun', started);
}

/** Acts on the chat that is shown. A failure becomes a notice. */
export function withRun(act: (runId: string) => Promise<void>): void {
  const { runId } = useChat.getState();
  if (runId) void act(runId);
}

export const resumeRun = (): void =>
  withRun((runId) => call('resume', runId, { autonomy: nextAutonomy(), model: chosenModel(runId) ?? '' }));

export function answerRequest(requestId: string, answer: Answer): void {
  const { view, autonomy } = useChat.getState();
  withRun(async (runId) => {
    await call('answer', runId, requestId, answer);
    // Answering resumes an interrupted run at its old level.
    if (!view.working && autonomy) await call('setAutonomy', runId, autonomy);
  });
}

export const stopAgent = (agentId?: string): void => withRun((runId) => call('stop', runId, agentId));

export async function renameChat(runId: string, title: string): Promise<void> {
  await call('renameRun', runId, title);
  await refreshRuns();
}

export async function deleteChat(runId: string): Promise<void> {
  await call('deleteRun', runId);
  for (const key of [runId, checkKeyOf(runId)]) moveDraft(key, undefined);
  moveChoices(runId, undefined);
  if (runId === useChat.getState().runId) openChat(undefined);
  await refreshRuns();
}

export function showPanel(panelTab: PanelTab): void {
  // Only the chat screen has the panel, so a borrowed run is opened there.
  if (parked) openChat(useChat.getState().runId);
  useChat.setState({ panelOpen: true, panelTab });
}

export function showAgent(selectedAgent: string): void {
  showPanel('team');
  useChat.setState({ selectedAgent });
}

export const disclose = (id: string, open: boolean): void =>
  useChat.setState(({ disclosed }) => ({ disclosed: { ...disclosed, [id]: open } }));

export function useDisclosure(id: string, openAtFirst = false): [open: boolean, toggle: () => void] {
  const open = useChat(({ disclosed }) => disclosed[id]) ?? openAtFirst;
  return [open, () => disclose(id, !open)];
}
