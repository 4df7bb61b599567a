import { problemOf } from '../../shared/problems.ts';
import type { StoredJob } from '../store/jobs.ts';
import type { Store } from '../store/store.ts';
import { claimNow, isClaimedByOther, type Shift, slotsTaken } from './claims.ts';
import { launch } from './launch.ts';
import { advance, endJob, startsAt } from './queue.ts';

const RETRY_MS = 30_000;

/** Those of `jobs` that this process could start now, the longest due first. */
export function dueAmong(store: Store, jobs: StoredJob[], now: number): StoredJob[] {
  return jobs
    .filter((job) => {
      const task = job.state === 'queued' || job.state === 'resting' ? store.tasks.find(job.taskId) : undefined;
      const dueAt = task ? startsAt(job, task) : Infinity;
      return dueAt <= now && !isClaimedByOther(job, dueAt);
    })
    .sort((a, b) => a.notBefore - b.notBefore);
}

/** Starts a job or its next cycle, if there is a slot and its task has no other under way. */
export async function start(shift: Shift, waiting: StoredJob): Promise<void> {
  const { store, bell, orchestrator } = shift.office;
  const slots = await shift.slots();
  const job: StoredJob = { ...waiting, ...claimNow(), state: 'starting', resumes: 0 };
  const isFree = (): boolean => slotsTaken(store) < slots && (store.jobs.active(job.taskId) ?? job).id === job.id;
  if (!store.atomically(() => isFree() && advance(store, waiting, () => store.jobs.update(job.id, job)))) return;
  try {
    const turn = await launch(shift.office, job);
    shift.follow(turn);
    const running = { state: 'running', runId: turn.runId, cycles: job.cycles + 1 } as const;
    // It was deleted meanwhile, or the claim has lapsed.
    if (!advance(store, job, () => store.jobs.update(job.id, running))) orchestrator.stop(turn.runId);
  } catch (error) {
    const problem = problemOf(error);
    // The user is talking to the run between two cycles.
    if (problem.code === 'runAtWork' || problem.code === 'runBusy')
      store.jobs.update(job.id, { state: 'resting', notBefore: Date.now() + RETRY_MS });
    else endJob(store, job, { state: 'failed', problem });
  }
  bell.ring();
}
