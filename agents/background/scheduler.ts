import type { Turn } from '../../shared/engine-api.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { TaskScheduler } from '../../shared/tasks/api.ts';
import { TaskPause } from '../orchestrator/pause.ts';
import type { StoredJob } from '../store/jobs.ts';
import { type Shift, slotsIn } from './claims.ts';
import type { Office } from './office.ts';
import { isListening, queueDue, startsAt } from './queue.ts';
import { dueAmong, start } from './start.ts';
import { tend } from './tend.ts';
import { Watchers } from './watchers.ts';

// Timers stand still while the machine sleeps, and nothing announces that another process has died.
const LONGEST_NAP_MS = 30_000;
const FIRST_PRUNING_MS = 60_000;
const DAY_MS = 86_400_000;

/**
 * Runs the queue. It keeps no state of its own: each look reads the database and takes the steps that are due, so a
 * restart, or a second process, needs nothing else.
 */
export class Scheduler implements TaskScheduler {
  readonly #office: Office;
  readonly #report: (problem: Problem) => void;
  readonly #onlyJob: number | undefined;
  readonly #shift: Shift;
  readonly #watchers: Watchers | undefined;
  readonly #stopListening: () => void;
  readonly #endings = new Set<Promise<void>>();
  #looking: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #pruneAt = Date.now() + FIRST_PRUNING_MS;
  #closed = false;

  /** With `onlyJob` it runs that job alone, and heeds neither triggers nor the pause. */
  constructor(office: Office, report: (problem: Problem) => void, onlyJob?: number) {
    this.#office = office;
    this.#report = report;
    this.#onlyJob = onlyJob;
    const slots = async (): Promise<number> => (onlyJob === undefined ? slotsIn(office) : Infinity);
    this.#shift = { office, slots, follow: (turn) => this.#follow(turn) };
    this.#watchers = onlyJob === undefined ? new Watchers(office, report) : undefined;
    this.#stopListening = office.bell.listen(() => void this.wake());
  }

  wake(): Promise<void> {
    this.#next ??= this.#looking.then(async () => {
      this.#next = undefined;
      clearTimeout(this.#timer);
      if (this.#closed) return;
      const until = await this.#look().catch((error: unknown) => this.#report(problemOf(error)));
      const nap = Math.min((until ?? Infinity) - Date.now(), LONGEST_NAP_MS);
      if (!this.#closed) this.#timer = setTimeout(() => void this.wake(), Math.max(nap, 0));
    });
    return (this.#looking = this.#next);
  }

  /** Turns under way go on. If their process ends, they are taken up by the next scheduler. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    this.#stopListening();
    await this.#looking;
    clearTimeout(this.#timer);
    await Promise.all([this.#watchers?.[Symbol.asyncDispose](), ...this.#endings]);
  }

  /** Resolves to the time at which something is next due. */
  async #look(): Promise<number> {
    const { store, resources, bell } = this.#office;
    const isGeneral = this.#onlyJob === undefined;
    const paused = isGeneral && store.tasks.paused;
    if (isGeneral) resources.get(TaskPause).set(paused);
    if (isGeneral && queueDue(store)) bell.ring();
    for (const job of this.#jobs())
      await tend(this.#shift, job, paused).catch((error: unknown) => this.#report(problemOf(error)));
    const now = Date.now();
    for (const job of paused ? [] : dueAmong(store, this.#jobs(), now))
      if (!this.#closed) await start(this.#shift, job);
    if (isGeneral && now >= this.#pruneAt) {
      this.#pruneAt = now + DAY_MS;
      this.#office.applyRetention().catch((error: unknown) => this.#closed || this.#report(problemOf(error)));
    }

    const tasks = store.tasks.list();
    await this.#watchers?.follow(tasks.filter(isListening));
    const starts = this.#jobs().flatMap((job) =>
      tasks.filter(({ id }) => id === job.taskId).map((task) => startsAt(job, task)),
    );
    const dues = isGeneral ? tasks.filter(isListening).map(({ dueAt = Infinity }) => dueAt) : [];
    // A job whose time has come is waiting for a slot, or for its last run, and the bell tells of both.
    return Math.min(...dues, ...starts.filter((time) => time > now));
  }

  #jobs(): StoredJob[] {
    return this.#office.store.jobs.open().filter(({ id }) => id === (this.#onlyJob ?? id));
  }

  #follow({ runId, ended }: Turn): void {
    void ended.then(() => {
      if (this.#closed) return;
      const ending = this.#office.orchestrator
        .letGo(runId)
        .catch((error: unknown) => this.#report(problemOf(error)))
        .finally(() => this.#endings.delete(ending));
      this.#endings.add(ending);
      this.#office.bell.ring();
    });
  }
}
