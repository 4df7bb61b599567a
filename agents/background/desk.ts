import { isDeepStrictEqual } from 'node:util';
import { ProblemError } from '../../shared/problems.ts';
import type { TaskDesk } from '../../shared/tasks/api.ts';
import type { TaskSpec } from '../../shared/tasks/spec.ts';
import type { StoredTask } from '../store/tasks.ts';
import { readBoard, toJob } from './board.ts';
import { createInbox } from './inbox.ts';
import type { Office } from './office.ts';
import { nextDue, queueByHand, requireIdle, setOff } from './queue.ts';
import { abandon } from './settle.ts';
import { vetAmong, vetTask } from './vet.ts';

const JOBS_LISTED = 50;
const UNTROUBLED = { failures: 0, backOffUntil: undefined, blockedBy: undefined };

/** A trigger that is new, or has been off, hears only of what happens from now on. */
async function fromNow(office: Office, spec: TaskSpec): Promise<Pick<StoredTask, 'dueAt' | 'seen'>> {
  if (spec.trigger.kind !== 'commit') return { dueAt: nextDue(spec), seen: String(Date.now()) };
  const { commitsSeenIn } = await import('./commit-trigger.ts');
  return { dueAt: undefined, seen: await commitsSeenIn(office, spec.workspace) };
}

export function createDesk(office: Office): TaskDesk {
  const { store, bell } = office;

  function change<T>(work: () => T): T {
    const result = store.atomically(work);
    bell.ring();
    return result;
  }

  async function stopTask(id: number): Promise<void> {
    store.jobs.unqueue(id);
    const job = store.jobs.open().find(({ taskId }) => taskId === id);
    const isLeft = job?.state === 'running' && job.runId && store.getRun(job.runId).status === 'interrupted';
    if (job && (isLeft || job.state === 'resting')) await abandon(office, job, 'stopped');
    // Also if it was started between the look and the ending.
    if (job && store.jobs.open().some((open) => open.id === job.id)) store.jobs.order(job.id, { kind: 'stop' });
    bell.ring();
  }

  return {
    ...createInbox(office),
    stopTask,
    readTasks: async () => readBoard(office),
    listJobs: async (id) => store.jobs.ended(id, JOBS_LISTED).map(toJob),
    pauseTasks: async (paused) => change(() => void (store.tasks.paused = paused)),

    async saveTask(draft, id) {
      const spec = await vetTask(office, draft);
      const start = await fromNow(office, spec);
      return change(() => {
        const old = id === undefined ? undefined : store.tasks.get(id);
        vetAmong(store.tasks.list(), spec, id);
        const saved = store.tasks.save(spec, id);
        const isSame =
          old &&
          !old.blockedBy &&
          old.spec.workspace === spec.workspace &&
          isDeepStrictEqual(old.spec.trigger, JSON.parse(JSON.stringify(spec.trigger)));
        store.tasks.update(saved, { ...UNTROUBLED, ...(!isSame && start) });
        if (!old && spec.trigger.kind === 'continuous') setOff(store, store.tasks.get(saved));
        return saved;
      });
    },

    async deleteTask(id) {
      change(() => {
        const { name } = store.tasks.get(id).spec;
        const follower = store.tasks
          .list()
          .find(({ spec: { trigger } }) => trigger.kind === 'after' && trigger.taskId === id);
        if (follower) throw new ProblemError('taskFollowed', { name, follower: follower.spec.name });
        requireIdle(store, id);
        store.tasks.delete(id);
      });
    },

    async switchTask(id, enabled) {
      const task = store.tasks.get(id);
      const start = enabled && (!task.enabled || task.blockedBy) && (await fromNow(office, task.spec));
      change(() => {
        store.tasks.update(id, { enabled, ...(enabled && UNTROUBLED), ...start });
        if (!enabled) store.jobs.unqueue(id);
      });
    },

    startTask: async (id) => change(() => void queueByHand(store, id)),
  };
}
