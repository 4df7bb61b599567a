import type { Turn } from '../../shared/engine-api.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { TaskScheduler } from '../../shared/tasks/api.ts';
import { loadSettings } from '../definitions/settings.ts';
import { TaskPause } from '../orchestrator/pause.ts';
import type { StoredJob } from '../store/jobs.ts';
import { isAlive } from '../store/owner.ts';
import { launch } from './launch.ts';
import type { Office } from './office.ts';
import { advance, endJob, isListening, queueDue, startsAt } from './queue.ts';
import { abandon, settle } from './settle.ts';
import { Watchers } from './watchers.ts';

// Timers stand still while the machine sleeps, and nothing announces that another process has died.
const LONGEST_NAP_MS = 30_000;
const MOST_RESUMES = 5;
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
      await this.#tend(job, paused).catch((error: unknown) => this.#report(problemOf(error)));
    const now = Date.now();
    if (!paused) await this.#fillSlots(now);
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

  /** Looks after a job that has been started. */
  async #tend(job: StoredJob, paused: boolean): Promise<void> {
    const { store, orchestrator, bell } = this.#office;
    const { runId } = job;
    if (job.state === 'starting' && !isAlive(job.owner, job.claimedAt ?? 0))
      advance(store, job, () => store.jobs.update(job.id, { state: 'resting' }));
    if (job.state === 'resting' && store.jobs.takeOrders(job.id).some(({ kind }) => kind === 'stop')) {
      await abandon(this.#office, job, 'stopped');
      bell.ring();
    }
    if (job.state !== 'running' || !runId) return;

    const isOwn = orchestrator.atWork.has(runId);
    const { status } = store.getRun(runId);
    if (isOwn || status === 'interrupted') return isOwn ? this.#obey(job, runId) : this.#takeUp(job, runId, paused);
    if (status !== 'working' && status !== 'waiting' && settle(this.#office, job, runId, status)) bell.ring();
  }

  async #obey(job: StoredJob, runId: string): Promise<void> {
    const { store, orchestrator } = this.#office;
    for (const order of store.jobs.takeOrders(job.id)) {
      if (order.kind === 'stop') orchestrator.stop(runId);
      else await orchestrator.answer(runId, order.requestId, order.answer);
    }
  }

  /** Goes on with a run whose process has ended. One that was parked stays so until it is answered. */
  async #takeUp(job: StoredJob, runId: string, paused: boolean): Promise<void> {
    const { store, orchestrator, bell } = this.#office;
    const { requests } = orchestrator.viewOf(runId);
    const orders = store.jobs.takeOrders(job.id);
    const isStopped = orders.some(({ kind }) => kind === 'stop');
    const answered = orders
      .filter((order) => order.kind === 'answer')
      .find(({ requestId }) => requests.some((open) => open.requestId === requestId));
    if (!isStopped && !answered && (requests.length > 0 || paused || !(await this.#hasSlot()))) return;

    if (isStopped) await abandon(this.#office, job, 'stopped');
    else if (!answered && job.resumes >= MOST_RESUMES)
      await abandon(this.#office, job, 'failed', { code: 'taskKeepsEnding', params: { times: MOST_RESUMES } });
    else {
      const claim = { ...claimNow(), resumes: job.resumes + Number(!answered) };
      if (!advance(store, job, () => store.jobs.update(job.id, claim))) return;
      try {
        if (answered) await orchestrator.answer(runId, answered.requestId, answered.answer);
        if (!answered || orchestrator.atWork.has(runId)) this.#follow(await orchestrator.send(runId, undefined));
      } catch (error) {
        const problem = problemOf(error);
        if (problem.code !== 'runBusy') await abandon(this.#office, { ...job, ...claim }, 'failed', problem);
      }
    }
    bell.ring();
  }

  /** A parked task holds no slot. */
  async #hasSlot(): Promise<boolean> {
    const { store, env, home } = this.#office;
    if (this.#onlyJob !== undefined) return true;
    const busy = store.jobs
      .open()
      .filter(
        ({ state, runId }) =>
          state === 'starting' || (state === 'running' && runId && store.getRun(runId).status === 'working'),
      );
    // A task that cannot read the settings says so itself.
    const settings = busy.length > 0 ? await loadSettings(env, home).catch(() => undefined) : undefined;
    return busy.length < (settings?.tasks.parallel ?? 1);
  }

  async #fillSlots(now: number): Promise<void> {
    const { store } = this.#office;
    const waiting = this.#jobs().filter(({ state }) => state === 'queued' || state === 'resting');
    for (const job of waiting.toSorted((a, b) => a.notBefore - b.notBefore)) {
      const task = store.tasks.find(job.taskId);
      const isOthers = job.owner !== process.pid && isAlive(job.owner, job.claimedAt ?? 0);
      if (!task || isOthers || startsAt(job, task) > now) continue;
      if (this.#closed || !(await this.#hasSlot())) return;
      await this.#start(job);
    }
  }

  async #start(waiting: StoredJob): Promise<void> {
    const { store, bell } = this.#office;
    const job: StoredJob = { ...waiting, ...claimNow(), state: 'starting', resumes: 0 };
    const isFree = (): boolean => (store.jobs.active(job.taskId) ?? job).id === job.id;
    if (!store.atomically(() => isFree() && advance(store, waiting, () => store.jobs.update(job.id, job)))) return;
    try {
      const turn = await launch(this.#office, job);
      this.#follow(turn);
      const running = { state: 'running', runId: turn.runId, cycles: job.cycles + 1 } as const;
      // It was deleted meanwhile.
      if (!advance(store, job, () => store.jobs.update(job.id, running))) this.#office.orchestrator.stop(turn.runId);
    } catch (error) {
      const problem = problemOf(error);
      // The user is talking to the run between two cycles.
      if (problem.code === 'runAtWork' || problem.code === 'runBusy')
        store.jobs.update(job.id, { state: 'resting', notBefore: Date.now() + LONGEST_NAP_MS });
      else endJob(store, job, { state: 'failed', problem });
    }
    bell.ring();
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

const claimNow = (): Pick<StoredJob, 'owner' | 'claimedAt'> => ({ owner: process.pid, claimedAt: Date.now() });
