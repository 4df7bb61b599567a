// How processes share out the jobs and the slots.
import type { Turn } from '../../shared/engine-api.ts';
import { loadSettings } from '../definitions/settings.ts';
import type { StoredJob } from '../store/jobs.ts';
import { isAlive } from '../store/owner.ts';
import type { Store } from '../store/store.ts';
import type { Office } from './office.ts';

// A live process may have failed to record its next step, and a dead one's number may have gone to another program.
const CLAIM_LASTS_MS = 2 * 60_000;

/** What starting and tending a job need of the scheduler that does it. */
export interface Shift {
  office: Office;
  /** How many tasks may work at once. */
  slots(): Promise<number>;
  /** Sees to the end of a turn that it has begun. */
  follow(turn: Turn): void;
}

export const claimNow = (): Pick<StoredJob, 'owner' | 'claimedAt'> => ({ owner: process.pid, claimedAt: Date.now() });

/** Whether the job's next step, which fell due at `dueAt`, is still its owner's to take. */
export const isClaimed = ({ owner, claimedAt = 0 }: StoredJob, dueAt = claimedAt): boolean =>
  Date.now() < dueAt + CLAIM_LASTS_MS && isAlive(owner, claimedAt);

export const isClaimedByOther = (job: StoredJob, dueAt?: number): boolean =>
  job.owner !== process.pid && isClaimed(job, dueAt);

/** A task that cannot read the settings says so itself. */
export const slotsIn = ({ env, home }: Office): Promise<number> =>
  loadSettings(env, home).then(
    ({ tasks }) => tasks.parallel,
    () => 1,
  );

/** A parked task holds none. */
export const slotsTaken = (store: Store): number =>
  store.jobs
    .open()
    .filter(
      ({ state, runId }) =>
        state === 'starting' || (state === 'running' && runId && store.getRun(runId).status === 'working'),
    ).length;
