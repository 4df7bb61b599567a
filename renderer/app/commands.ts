import { type Command, COMMAND_KEYS, COMMANDS } from '../../shared/commands.ts';
import { showScreen, useApp } from '../state/app.ts';
import { openChat, stopAgent } from '../state/chat.ts';
import { togglePanel } from '../state/layout.ts';
import { IS_MAC } from '../state/main-process.ts';
import { chooseFolder } from '../state/workspace.ts';

export const COMPOSER_ID = 'composer';

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

const ACTIONS: Record<Command, () => void> = {
  newChat() {
    openChat(undefined);
    focusComposer();
  },
  openFolder: () => void chooseFolder(),
  palette: () => useApp.setState(({ paletteOpen }) => ({ paletteOpen: !paletteOpen })),
  showChat() {
    showScreen('chat');
    focusComposer();
  },
  showAgents: () => showScreen('agents'),
  showSettings: () => showScreen('settings'),
  togglePanel,
  stop: () => stopAgent(),
};

export const runCommand = (command: Command): void => ACTIONS[command]();

export const shortcutOf = (command: Command): string => `${IS_MAC ? '⌘' : 'Ctrl+'}${COMMAND_KEYS[command]}`;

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
