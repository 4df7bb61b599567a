import { problemOf } from '../../shared/problems.ts';
import type { StoredJob } from '../store/jobs.ts';
import { claimNow, isClaimed, isClaimedByOther, type Shift, slotsTaken } from './claims.ts';
import type { Office } from './office.ts';
import { advance } from './queue.ts';
import { abandon, settle } from './settle.ts';

const MOST_RESUMES = 5;

/** Looks after a job that has been started. */
export async function tend(shift: Shift, job: StoredJob, paused: boolean): Promise<void> {
  const { office } = shift;
  const { store, orchestrator, bell } = office;
  const { runId } = job;
  if (job.state === 'starting' && !isClaimed(job))
    advance(store, job, () => store.jobs.update(job.id, { state: 'resting' }));
  if (job.state === 'resting' && store.jobs.takeOrders(job.id).some(({ kind }) => kind === 'stop')) {
    await abandon(office, job, 'stopped');
    bell.ring();
  }
  if (job.state !== 'running' || !runId) return;

  if (orchestrator.atWork.has(runId)) return obey(office, job, runId);
  const { status } = store.getRun(runId);
  // A run still reads as interrupted while the process that has claimed it prepares its turn.
  if (status === 'interrupted') return isClaimedByOther(job) ? undefined : takeUp(shift, job, runId, paused);
  if (status !== 'working' && status !== 'waiting' && settle(office, job, runId, status)) bell.ring();
}

async function obey({ store, orchestrator }: Office, job: StoredJob, runId: string): Promise<void> {
  for (const order of store.jobs.takeOrders(job.id)) {
    if (order.kind === 'stop') orchestrator.stop(runId);
    else await orchestrator.answer(runId, order.requestId, order.answer);
  }
}

/** Goes on with a run whose process has ended. One that was parked stays so until it is answered. */
async function takeUp(shift: Shift, job: StoredJob, runId: string, paused: boolean): Promise<void> {
  const { office } = shift;
  const { store, orchestrator, bell } = office;
  const { requests } = orchestrator.viewOf(runId);
  const orders = store.jobs.takeOrders(job.id);
  const isStopped = orders.some(({ kind }) => kind === 'stop');
  const answered = orders
    .filter((order) => order.kind === 'answer')
    .find(({ requestId }) => requests.some((open) => open.requestId === requestId));
  if (!isStopped && !answered && (requests.length > 0 || paused || (await shift.slots()) <= slotsTaken(store))) return;

  if (isStopped) await abandon(office, job, 'stopped');
  else if (!answered && job.resumes >= MOST_RESUMES)
    await abandon(office, job, 'failed', { code: 'taskKeepsEnding', params: { times: MOST_RESUMES } });
  else {
    const claim = { ...claimNow(), resumes: job.resumes + Number(!answered) };
    if (!advance(store, job, () => store.jobs.update(job.id, claim))) return;
    try {
      if (answered) await orchestrator.answer(runId, answered.requestId, answered.answer);
      if (!answered || orchestrator.atWork.has(runId)) shift.follow(await orchestrator.send(runId, undefined));
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code !== 'runBusy') await abandon(office, { ...job, ...claim }, 'failed', problem);
    }
  }
  bell.ring();
}
