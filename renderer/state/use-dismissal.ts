import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const useDismissed = create<Record<string, string>>()(persist(() => ({}), { name: 'dismissed' }));

/** A note stays dismissed, across restarts too, until its `content` changes. */
export function useDismissal(note: string, content: unknown): [dismissed: boolean, dismiss: () => void] {
  const current = JSON.stringify(content ?? null);
  return [useDismissed((all) => all[note] === current), () => useDismissed.setState({ [note]: current })];
}
