// What is worth a notification, found by comparing two boards. So it also covers tasks that another process runs.
import type { Arrival } from '../../shared/window-api.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Request } from '../../shared/requests.ts';
import type { BusyRun, TaskBoard, TaskView } from '../../shared/tasks/api.ts';
import { hasFailed } from '../../shared/tasks/words.ts';

export type News = { title: string; leadsTo: Arrival } & (
  | { kind: 'asks'; request: Request; isChat: boolean }
  | { kind: 'result'; files: number }
  | { kind: 'ended'; task: TaskView; problem?: Problem }
);

export const toRun = ({ id, workspace }: Pick<BusyRun, 'id' | 'workspace'>): Arrival => ({
  kind: 'run',
  folder: workspace,
  runId: id,
});

/** A check that passes by itself is no news, and nor is one that still fails for a fix that the user was told of. */
function endingOf(task: TaskView, before: TaskView | undefined, { inbox }: TaskBoard): News[] {
  const { last, spec, active, failures, id } = task;
  const beginsBackOff = active !== undefined && task.backOffUntil !== undefined && failures > (before?.failures ?? 0);
  const job = beginsBackOff ? active : last;
  if (!job || (!beginsBackOff && job.id === before?.last?.id)) return [];
  const { state, problem, runId, cause, calledModel } = job;
  const isQuiet =
    state === 'stopped' ||
    problem?.code === 'taskFixWaits' ||
    (state === 'done' &&
      (inbox.some((entry) => entry.runId === runId) || (!calledModel && cause !== 'manual' && !before?.failures)));
  const leadsTo: Arrival =
    runId && !task.blockedBy ? toRun({ id: runId, workspace: spec.workspace }) : { kind: 'task', taskId: id };
  return isQuiet ? [] : [{ kind: 'ended', title: spec.name, task, problem, leadsTo }];
}

export function newsBetween(before: TaskBoard, board: TaskBoard): News[] {
  const asked = new Set(before.busy.flatMap(({ requests }) => requests.map(({ requestId }) => requestId)));
  // A result is news once its task has ended, which for a continuous one is many cycles later.
  const settled = ({ inbox, tasks }: TaskBoard): TaskBoard['inbox'] =>
    inbox.filter(({ runId }) => !tasks.some(({ active }) => active?.runId === runId));
  const known = new Set(settled(before).map(({ runId }) => runId));
  return [
    ...board.busy.flatMap((run): News[] => {
      const open = run.requests.find(({ requestId }) => !asked.has(requestId));
      return open
        ? [{ kind: 'asks', title: run.title, request: open.request, isChat: run.kind !== 'task', leadsTo: toRun(run) }]
        : [];
    }),
    ...board.tasks.flatMap((task) =>
      endingOf(
        task,
        before.tasks.find(({ id }) => id === task.id),
        board,
      ),
    ),
    ...settled(board)
      .filter(({ runId }) => !known.has(runId))
      .map(({ runId, title, files }): News => ({ kind: 'result', title, files, leadsTo: { kind: 'result', runId } })),
  ];
}

export type TrayState = 'idle' | 'working' | 'waiting' | 'failed';

/** A failure shows until the user has been to the window since. */
export function trayStateOf({ busy, tasks }: TaskBoard, lookedAt: number): TrayState {
  if (busy.some(({ requests }) => requests.length > 0)) return 'waiting';
  if (tasks.some(({ last }) => last && hasFailed(last) && (last.endedAt ?? 0) > lookedAt)) return 'failed';
  return busy.length > 0 ? 'working' : 'idle';
}
