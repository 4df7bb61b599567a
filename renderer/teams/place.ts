import { create } from 'zustand';
import { showScreen, useApp } from '../state/app.ts';
import { openChat, useChat } from '../state/chat.ts';

/** What the Teams screen shows. */
export type Place =
  | { kind: 'list' }
  | { kind: 'file'; file: string }
  /** With no `teamId`, the first team of that run. */
  | { kind: 'run'; runId: string; teamId?: string; stepId?: string };

const LIST: Place = { kind: 'list' };

/** By workspace. */
const usePlaces = create<Record<string, Place>>(() => ({}));

export const usePlace = (workspace: string): Place => usePlaces((places) => places[workspace] ?? LIST);

export function goTo(place: Place): void {
  const { workspace } = useApp.getState();
  if (!workspace) return;
  usePlaces.setState({ [workspace]: place });
  // A run on the canvas is the open chat, so that all the chat's parts work on it.
  if (place.kind === 'run' && place.runId !== useChat.getState().runId) openChat(place.runId);
  showScreen('teams');
}

export const showList = (): void => goTo(LIST);
