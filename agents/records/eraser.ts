import type { Retention } from '../../shared/settings.ts';
import { discardRuns } from '../checkpoints/discard.ts';
import { paced } from '../checkpoints/pace.ts';
import { Run, type Services } from '../orchestrator/run.ts';
import { Erasures } from '../store/erasures.ts';
import { scrub } from '../store/scrub.ts';

/** Deletes runs, and wipes what they leave. What is left to wipe is on record, so a crash or a busy folder only delays it. */
export class Eraser {
  readonly #services: Services;
  readonly #erasures: Erasures;
  readonly #latest = { files: Promise.resolve(true), pages: Promise.resolve(true) };

  constructor(services: Services) {
    this.#services = services;
    this.#erasures = new Erasures(services.store.connection);
  }

  countExpired(retention: Retention): number {
    return this.#erasures.expired(retention, Date.now()).length;
  }

  /** `letGo` ends the processes and pages of a run that has been deleted. */
  async deleteExpired(retention: Retention, letGo: (runId: string) => Promise<void>): Promise<number> {
    let deleted = 0;
    await paced(this.#erasures.expired(retention, Date.now()), (run) => {
      if (!this.#erasures.deleteIfUnchanged(run)) return undefined;
      deleted++;
      return letGo(run.id);
    });
    return deleted;
  }

  /** Scratch folders, copies and checkpoints. Resolves to whether all are gone. */
  wipeFiles(): Promise<boolean> {
    return this.#inTurn('files', async () => {
      let isAllGone = true;
      for (const [workspace, erased] of Map.groupBy(this.#erasures.pending('files'), (each) => each.workspace)) {
        const [first, ...rest] = erased.map(({ runId }) => new Run(runId, workspace, this.#services));
        // One folder's trouble, such as a missing git, must not keep the others' files.
        const isGone = first && (await discardRuns([first, ...rest], this.#erasures).catch(() => false));
        if (isGone) this.#erasures.finish('files', erased);
        else isAllGone = false;
      }
      return isAllGone;
    });
  }

  /** The database's own pages and its log. Resolves to whether they are clean. */
  wipePages(): Promise<boolean> {
    return this.#inTurn('pages', async () => {
      const { store, env } = this.#services;
      const erased = this.#erasures.pending('pages');
      if (erased.length === 0) return true;
      const isQuiet = this.#erasures.claimed().every(({ status }) => status !== 'working');
      const isClean = await scrub(store.connection, env, isQuiet);
      if (isClean) this.#erasures.finish('pages', erased);
      return isClean;
    });
  }

  /** Resolves when nothing is under way. */
  async idle(): Promise<void> {
    await Promise.allSettled(Object.values(this.#latest));
  }

  #inTurn(stage: 'files' | 'pages', work: () => Promise<boolean>): Promise<boolean> {
    return (this.#latest[stage] = this.#latest[stage].then(work, work));
  }
}
