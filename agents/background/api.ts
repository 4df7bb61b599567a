import { changesStatus } from '../../shared/events.ts';
import type { Engine } from '../../shared/engine-api.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type Job, TASK_CALLS, type TaskApi, type TaskDesk } from '../../shared/tasks/api.ts';
import { Bell } from './bell.ts';
import type { Office } from './office.ts';

/** The work behind it loads at first use. Disposing of it ends this process's schedulers. */
export function createTasks(parts: Omit<Office, 'bell'>, subscribe: Engine['subscribe']): TaskApi & AsyncDisposable {
  const { store } = parts;
  const bell = new Bell(parts.home);
  const office = { ...parts, bell };
  const schedulers = new Set<AsyncDisposable>();
  let isWatched = false;
  let desk: Promise<TaskDesk> | undefined;

  subscribe((event) => {
    if (!isWatched || !changesStatus(event)) return;
    // Other processes show tasks too, but not this one's chats.
    if (schedulers.size > 0 && store.jobs.ofRun(event.runId)) bell.ring();
    else bell.ringHere();
  });

  async function schedule(
    ...args: [report: Parameters<TaskApi['serveTasks']>[0], onlyJob?: number]
  ): ReturnType<TaskApi['serveTasks']> {
    const { Scheduler } = await import('./scheduler.ts');
    const scheduler = new Scheduler(office, ...args);
    isWatched = true;
    schedulers.add(scheduler);
    await scheduler.wake();
    return scheduler;
  }

  const calls = Object.keys(TASK_CALLS).map((name) => [
    name,
    async (...args: unknown[]) => {
      desk ??= import('./desk.ts').then(({ createDesk }) => createDesk(office));
      return Reflect.apply((await desk)[name as keyof TaskDesk], undefined, args);
    },
  ]);

  return {
    ...(Object.fromEntries(calls) as TaskDesk),
    serveTasks: (report) => schedule(report),
    watchTasks(listener) {
      isWatched = true;
      return bell.listen(listener);
    },

    async runTask(id) {
      const { queueByHand } = await import('./queue.ts');
      const jobId = store.atomically(() => {
        const queued = queueByHand(store, id);
        store.jobs.update(queued, { owner: process.pid, claimedAt: Date.now() });
        return queued;
      });
      const { promise, resolve, reject } = Promise.withResolvers<Job>();
      using _listening = {
        [Symbol.dispose]: bell.listen(() => {
          const job = store.jobs.find(jobId);
          if (!job) reject(new ProblemError('taskGone'));
          else if (job.endedAt !== undefined) resolve(job);
        }),
      };
      const starting = schedule(({ code, params }) => reject(new ProblemError(code, params)), jobId);
      try {
        return await promise;
      } finally {
        await (await starting)[Symbol.asyncDispose]();
      }
    },

    async answerTask(runId, requestId, answer) {
      const job = store.jobs.ofRun(runId);
      if (job?.state === 'running') store.jobs.order(job.id, { kind: 'answer', requestId, answer });
      bell.ring();
    },

    async [Symbol.asyncDispose]() {
      isWatched = false;
      for (const scheduler of schedulers) await scheduler[Symbol.asyncDispose]();
    },
  };
}
