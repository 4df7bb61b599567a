import type { PanelTab } from '../state/chat.ts';

export type Place =
  | 'composer'
  | 'request'
  | 'check'
  | 'proposals'
  | 'permissions'
  | 'agentName'
  | 'agentWords'
  | 'agentChange'
  | `tab-${PanelTab}`;

/** Enough for a lazy screen or another chat to load. */
const PATIENCE_MS = 2000;

/** Marks the element that `focusOn` finds. */
export const place = (name: Place): { 'data-place': Place } => ({ 'data-place': name });

let retry = 0;

/** The place may be about to be drawn, or behind a dialog that is closing, so this tries again at each frame. */
export function focusOn(name: Place, until = performance.now() + PATIENCE_MS): void {
  cancelAnimationFrame(retry);
  const element = document.querySelector<HTMLElement>(`[data-place="${name}"]`);
  element?.focus();
  if (document.activeElement !== element && performance.now() < until)
    retry = requestAnimationFrame(() => focusOn(name, until));
}
