import { useSyncExternalStore } from 'react';
import type { RunView } from '../../shared/run-view.ts';
import { useChat } from './chat.ts';

/** Below this width there is room for the chat list or the side panel, but not both. */
const wide = matchMedia('(min-width: 1150px)');

function subscribe(onChange: () => void): () => void {
  wide.addEventListener('change', onChange);
  return () => wide.removeEventListener('change', onChange);
}

function isPanelOpen({ view, panelOpen }: { view: RunView; panelOpen?: boolean }, isWide: boolean): boolean {
  return panelOpen ?? (isWide && Object.keys(view.agents).length > 1);
}

/** `roomy` is for a page that the person works, which would be too small to read in the panel's usual width. */
export function useLayout(): { list: boolean; panel: boolean; roomy: boolean } {
  const isWide = useSyncExternalStore(subscribe, () => wide.matches);
  const panel = useChat((chat) => isPanelOpen(chat, isWide));
  const roomy = useChat(({ view, panelTab }) => panel && panelTab === 'browser' && view.held.length > 0);
  return { list: (isWide || !panel) && !roomy, panel, roomy };
}

export const togglePanel = (): void => useChat.setState((chat) => ({ panelOpen: !isPanelOpen(chat, wide.matches) }));
