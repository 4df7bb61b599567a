import { create } from 'zustand';
import type { Problem } from '../../shared/problems.ts';

const MOST_SHOWN = 3;

/** Problems that belong to no one place on the screen. They stay until dismissed. */
export const useNotices = create<{ notices: Problem[] }>(() => ({ notices: [] }));

export function notify(problem: Problem): void {
  const others = useNotices.getState().notices.filter((shown) => JSON.stringify(shown) !== JSON.stringify(problem));
  useNotices.setState({ notices: [...others, problem].slice(-MOST_SHOWN) });
}

export function dismiss(problem: Problem): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((shown) => shown !== problem) }));
}
