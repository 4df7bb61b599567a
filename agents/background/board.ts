import type { BusyRun, Job, TaskBoard } from '../../shared/tasks/api.ts';
import type { StoredJob } from '../store/jobs.ts';
import type { Office } from './office.ts';
import { startsAt } from './queue.ts';

export function toJob({
  occasion: _occasion,
  owner: _owner,
  claimedAt: _at,
  resumes: _resumes,
  ...job
}: StoredJob): Job {
  return job;
}

export function readBoard({ store, orchestrator }: Office): TaskBoard {
  const open = store.jobs.open();
  const tasks = store.tasks.list().map((stored) => {
    const { seen: _seen, ...task } = stored;
    const own = open
      .filter(({ taskId }) => taskId === task.id)
      .map((job) => ({ ...toJob(job), notBefore: startsAt(job, stored) }));
    const [last] = store.jobs.ended(task.id, 1).map(toJob);
    const [queued, active] = [own.find(({ state }) => state === 'queued'), own.find(({ state }) => state !== 'queued')];
    return { ...task, queued, active, last };
  });

  const { atWork } = orchestrator;
  const running = open.flatMap(({ state, runId }) => (state === 'running' ? (runId ?? []) : []));
  const busy = [...new Set([...running, ...atWork.keys()])].flatMap((runId): BusyRun[] => {
    const { id, workspace, title, kind, status } = store.getRun(runId);
    if (status !== 'working' && status !== 'waiting' && status !== 'interrupted') return [];
    const { requests = [] } = atWork.get(id) ?? (status === 'working' ? {} : orchestrator.viewOf(id));
    return status === 'interrupted' && requests.length === 0
      ? []
      : [{ id, workspace, title, kind, requests, isOwn: atWork.has(id) }];
  });
  return { paused: store.tasks.paused, tasks, inbox: store.tasks.inbox(), busy };
}
