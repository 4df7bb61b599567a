// The steps of a job, each within a transaction, so that any number of processes can take them.
import { type Problem, type ProblemCode, ProblemError } from '../../shared/problems.ts';
import type { Job, JobEnding } from '../../shared/tasks/api.ts';
import { nextTimes } from '../../shared/tasks/schedule.ts';
import type { TaskSpec } from '../../shared/tasks/spec.ts';
import { cutMiddle } from '../loop/compaction.ts';
import { prompt } from '../prompts.ts';
import type { StoredJob } from '../store/jobs.ts';
import type { Store } from '../store/store.ts';
import type { StoredTask } from '../store/tasks.ts';

const FIRST_BACK_OFF_MS = 5 * 60_000;
const LONGEST_BACK_OFF_MS = 24 * 60 * 60_000;
const LONGEST_REPORT = 4000;

/** Trying again cannot mend these. */
const NEEDS_THE_USER: ProblemCode[] = [
  'folderMissing',
  'notAFolder',
  'agentMissing',
  'agentBadFolder',
  'teamMissing',
  'teamInvalid',
  'checkMissing',
  'checkNeedsTrust',
  'noModel',
  'modelMissing',
];

export const needsTheUser = (problem?: Problem): boolean =>
  problem !== undefined && NEEDS_THE_USER.includes(problem.code);

export const isListening = ({ enabled, blockedBy }: StoredTask): boolean => enabled && !blockedBy;

export const nextDue = ({ trigger }: TaskSpec): number | undefined =>
  trigger.kind === 'schedule' ? nextTimes(trigger, Date.now())[0] : undefined;

/** Nothing before the second failure in a row, and then twice as long each time. */
export const backOffMs = (failures: number): number =>
  failures < 2 ? 0 : Math.min(FIRST_BACK_OFF_MS * 2 ** (failures - 2), LONGEST_BACK_OFF_MS);

export function setOff(store: Store, task: StoredTask, occasion?: string): void {
  if (!isListening(task)) return;
  store.jobs.enqueue({ taskId: task.id, cause: task.spec.trigger.kind, notBefore: Date.now(), occasion });
}

export function requireIdle(store: Store, taskId: number): void {
  const { name } = store.tasks.get(taskId).spec;
  if (store.jobs.active(taskId)) throw new ProblemError('taskBusy', { name });
}

export function queueByHand(store: Store, taskId: number): number {
  requireIdle(store, taskId);
  return store.jobs.enqueue({ taskId, cause: 'manual', notBefore: Date.now() });
}

/** A time leaves its task only by entering the queue, so none is lost. All that were missed become one job. */
export function queueDue(store: Store): boolean {
  const due = (): StoredTask[] =>
    store.tasks.list().filter((task) => isListening(task) && (task.dueAt ?? Infinity) <= Date.now());
  if (due().length === 0) return false;
  store.atomically(() => {
    for (const task of due()) {
      setOff(store, task);
      store.tasks.update(task.id, { dueAt: nextDue(task.spec) });
    }
  });
  return true;
}

export const startsAt = ({ notBefore, cause, state }: Job, { backOffUntil = 0 }: StoredTask): number =>
  state === 'queued' && cause !== 'manual' ? Math.max(notBefore, backOffUntil) : notBefore;

/** Makes the change only if the job is still as this process saw it. */
export function advance(store: Store, seen: StoredJob, change: () => void): boolean {
  return store.atomically(() => {
    const job = store.jobs.find(seen.id);
    const isSame = job?.state === seen.state && job.cycles === seen.cycles && job.claimedAt === seen.claimedAt;
    if (isSame) change();
    return isSame;
  });
}

export interface Ending extends Pick<Job, 'problem' | 'dollars'> {
  state: JobEnding;
  calledModel?: boolean;
  report?: string;
  /** Whatever the problem, the task's trigger goes off. */
  blocks?: boolean;
}

/** Ends a job, and draws what follows for its task and for those that wait on it. */
export function endJob(store: Store, job: StoredJob, { report = '', blocks, ...ending }: Ending): boolean {
  return advance(store, job, () => {
    const { state, problem } = ending;
    const { id, spec, failures: before } = store.tasks.get(job.taskId);
    store.jobs.update(job.id, { ...ending, endedAt: Date.now() });
    if (state === 'stopped') return;

    const failures = state === 'done' ? 0 : before + Number(problem?.code !== 'taskFixWaits');
    const blockedBy = blocks || needsTheUser(problem) ? problem : undefined;
    const wait = backOffMs(failures);
    store.tasks.update(id, { failures, blockedBy, backOffUntil: wait > 0 ? Date.now() + wait : undefined });
    if (blockedBy) store.jobs.unqueue(id);

    const said = { name: spec.name, state, report: cutMiddle(report, LONGEST_REPORT) || 'nothing' };
    for (const follower of store.tasks.list()) {
      const { trigger } = follower.spec;
      if (trigger.kind !== 'after' || trigger.taskId !== id) continue;
      if (trigger.ending === 'any' || (trigger.ending === 'done') === (state === 'done'))
        setOff(store, follower, prompt('prompts/task-followed', said));
    }
  });
}
