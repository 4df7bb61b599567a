import { create } from 'zustand';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { TaskBoard } from '../../shared/tasks/api.ts';
import { showScreen } from './app.ts';
import { refreshRuns, useChat } from './chat.ts';
import { call } from './main-process.ts';

/** What the Tasks screen shows beside its list. A task with no id is a new one. */
export type TaskPlace =
  | { kind: 'task'; taskId?: number }
  | { kind: 'edit'; taskId?: number }
  | { kind: 'result'; runId: string };

export const useTasks = create<{ board?: TaskBoard; problem?: Problem; place: TaskPlace }>(() => ({
  place: { kind: 'task' },
}));

export function showTasks(place: TaskPlace): void {
  useTasks.setState({ place });
  showScreen('tasks');
}

export async function refreshTasks(): Promise<void> {
  const before = useTasks.getState().board;
  const board = await call('readTasks').catch((error: unknown) => useTasks.setState({ problem: problemOf(error) }));
  if (!board) return;
  useTasks.setState({ board, problem: undefined });
  // A task that another process runs sends no events here.
  const { runId } = useChat.getState();
  const isElsewhere = [...(before?.busy ?? []), ...board.busy].some(({ id, isOwn }) => id === runId && !isOwn);
  if (isElsewhere) await Promise.all([call('watchRun', runId), refreshRuns()]);
}
