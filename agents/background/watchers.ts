import { statSync } from 'node:fs';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { StoredTask } from '../store/tasks.ts';
import type { Office } from './office.ts';
import { endJob } from './queue.ts';

/** Hears of what sets one task off. `look` is also called when its runs have ended, whose own changes it must tell apart. */
export interface Watcher extends AsyncDisposable {
  look(): Promise<void>;
}

/** `wake` has the scheduler call `look`. */
export type Watch = (office: Office, task: StoredTask, wake: () => void) => Promise<Watcher>;

const WATCHES: Partial<Record<string, () => Promise<Watch>>> = {
  files: async () => (await import('./file-trigger.ts')).watchFiles,
  commit: async () => (await import('./commit-trigger.ts')).watchCommits,
};

/** A watch hears nothing of a new folder in the old one's place, as after a fresh clone. */
function keyOf({ id, spec: { workspace, trigger } }: StoredTask): string {
  try {
    const { ino, birthtimeMs } = statSync(workspace);
    return JSON.stringify([id, workspace, trigger, ino, birthtimeMs]);
  } catch {
    return `${id}`;
  }
}

/** The watchers of the tasks that a change sets off. */
export class Watchers implements AsyncDisposable {
  readonly #office: Office;
  readonly #report: (problem: Problem) => void;
  readonly #open = new Map<string, Watcher>();

  constructor(office: Office, report: (problem: Problem) => void) {
    this.#office = office;
    this.#report = report;
  }

  async follow(tasks: StoredTask[]): Promise<void> {
    const { store, bell } = this.#office;
    const wanted = new Map(tasks.filter(({ spec }) => WATCHES[spec.trigger.kind]).map((task) => [keyOf(task), task]));
    for (const key of this.#open.keys()) if (!wanted.has(key)) await this.#close(key);
    for (const [key, task] of wanted) {
      const load = WATCHES[task.spec.trigger.kind];
      // What its run changes is known once that has ended.
      const isRunning = store.jobs.active(task.id) !== undefined;
      if (!load) continue;
      try {
        const watcher = this.#open.get(key) ?? (await (await load())(this.#office, task, () => bell.ringHere()));
        this.#open.set(key, watcher);
        if (!isRunning) await watcher.look();
      } catch (error) {
        if (isRunning) this.#report(problemOf(error));
        else this.#fail(task, problemOf(error));
      }
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const key of this.#open.keys()) await this.#close(key);
  }

  /** A trigger that cannot be heard would otherwise be silent for ever. */
  #fail({ id, spec }: StoredTask, problem: Problem): void {
    const { store, bell } = this.#office;
    store.atomically(() => {
      if (store.tasks.find(id)?.blockedBy) return;
      const job = store.jobs.find(store.jobs.enqueue({ taskId: id, cause: spec.trigger.kind, notBefore: Date.now() }));
      if (job) endJob(store, job, { state: 'failed', problem, blocks: true });
    });
    bell.ring();
  }

  async #close(key: string): Promise<void> {
    const watcher = this.#open.get(key);
    this.#open.delete(key);
    await watcher?.[Symbol.asyncDispose]();
  }
}
