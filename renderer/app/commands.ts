import { type Command, COMMAND_KEYS, COMMANDS } from '../../shared/commands.ts';
import { openProposals } from '../../shared/proposals.ts';
import { type Screen, showScreen, useApp } from '../state/app.ts';
import {
  chooseAutonomy,
  disclose,
  openChat,
  type PanelTab,
  resumeRun,
  showPanel,
  stopAgent,
  useChat,
} from '../state/chat.ts';
import { togglePanel } from '../state/layout.ts';
import { IS_MAC } from '../state/main-process.ts';
import { holdPage, shownAgentOf } from '../state/pages.ts';
import { setSingleAgent } from '../state/profiles.ts';
import { exportProof } from '../state/proof.ts';
import { offerUndo, undoLatestTurn, useReview } from '../state/review.ts';
import { showTasks } from '../state/tasks.ts';
import { chooseFolder } from '../state/workspace.ts';
import { focusOn } from './focus.ts';

interface Action {
  run: () => void;
  /** Shown first. */
  screen?: Screen;
  /** Whether it makes sense now. The palette leaves out those that do not. */
  when?: () => boolean;
}

const chat = useChat.getState;
const isIdle = (): boolean => !chat().view.working;
const waitingChat = (): string | undefined => chat().runs.find(({ status }) => status === 'waiting')?.id;
const hasFolder = (): boolean => useApp.getState().workspace !== undefined;

const inChat = (run: () => void, when = hasFolder): Action => ({ screen: 'chat', run, when });

const tab = (name: PanelTab): Action =>
  inChat(() => {
    showPanel(name);
    focusOn(`tab-${name}`);
  });

const opening = (part: 'check' | 'proposals') => (): void => {
  disclose(part, true);
  focusOn(part);
};

function toggleHold(): void {
  const agentId = shownAgentOf(chat());
  if (!agentId) return;
  const wasHeld = chat().view.held.includes(agentId);
  holdPage(agentId, !wasHeld);
  if (wasHeld) focusOn('composer');
}

const ACTIONS: Record<Command, Action> = {
  newChat: {
    run() {
      openChat(undefined);
      focusOn('composer');
    },
  },
  openFolder: { run: () => void chooseFolder() },
  palette: { run: () => useApp.setState(({ paletteOpen }) => ({ paletteOpen: !paletteOpen })) },
  showRequest: inChat(
    () => {
      if (chat().view.requests.length === 0) openChat(waitingChat());
      focusOn('request');
    },
    () => chat().view.requests.length > 0 || waitingChat() !== undefined,
  ),
  stop: { run: () => stopAgent(), when: () => !isIdle() },
  resume: inChat(resumeRun, () => isIdle() && (chat().view.outcome?.status ?? 'done') !== 'done'),
  showProposals: inChat(opening('proposals'), () => openProposals(chat().view).length > 0),
  undoTurn: inChat(undoLatestTurn, () => isIdle() && useReview.getState().turns.length > 0),
  redo: inChat(
    () => offerUndo({ kind: 'redo' }),
    () => isIdle() && useReview.getState().canRedo,
  ),
  setCheck: inChat(opening('check')),
  suggest: inChat(() => chooseAutonomy('suggest')),
  ask: inChat(() => chooseAutonomy('ask')),
  auto: inChat(() => chooseAutonomy('auto')),
  showTeam: tab('team'),
  showChanges: tab('changes'),
  showBrowser: tab('browser'),
  holdPage: inChat(toggleHold, () => shownAgentOf(chat()) !== undefined),
  showProof: tab('proof'),
  exportProof: inChat(exportProof, () => chat().runId !== undefined),
  showProcesses: tab('processes'),
  showContext: inChat(() => disclose('context', true)),
  togglePanel: { run: togglePanel },
  showChat: { screen: 'chat', run: () => focusOn('composer') },
  showAgents: { run: () => showScreen('agents') },
  showTeams: { run: () => showScreen('teams') },
  showTasks: { run: () => showScreen('tasks') },
  newTask: { run: () => showTasks({ kind: 'edit' }) },
  showMemory: { run: () => showScreen('memory') },
  showRuns: { run: () => showScreen('runs') },
  showSettings: { run: () => showScreen('settings') },
  showProfiles: { run: () => showScreen('profiles') },
  singleAgentOn: { run: () => void setSingleAgent(true), when: () => !useApp.getState().preferences.singleAgent },
  singleAgentOff: { run: () => void setSingleAgent(false), when: () => useApp.getState().preferences.singleAgent },
  showDoctor: { run: () => showScreen('doctor') },
  showPermissions: { screen: 'settings', run: () => focusOn('permissions'), when: hasFolder },
};

export const canRun = (command: Command): boolean => ACTIONS[command].when?.() ?? true;

export function runCommand(command: Command): void {
  if (!canRun(command)) return;
  const { screen, run } = ACTIONS[command];
  if (screen) showScreen(screen);
  run();
}

export function shortcutOf(command: Command): string {
  const key = COMMAND_KEYS[command];
  return key ? `${IS_MAC ? '⌘' : 'Ctrl+'}${key}` : '';
}

/** Sees every key before any control does. */
export function handleKey(event: KeyboardEvent): void {
  // While an input method composes, Enter, Escape and the arrows are its own, in every text box.
  if (event.isComposing || event.keyCode === 229) return event.stopPropagation();
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return;
  const command = COMMANDS.find((name) => COMMAND_KEYS[name] === event.key.toUpperCase());
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  runCommand(command);
}
