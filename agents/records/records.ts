import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import type {
  FoundRuns,
  RecordsApi,
  RunQuery,
  RunScope,
  RunStatistics,
  StepDetail,
  Timeline,
} from '../../shared/records.ts';
import type { Retention } from '../../shared/settings.ts';
import { paced } from '../checkpoints/pace.ts';
import { loadSettings } from '../definitions/settings.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';
import { Eraser } from './eraser.ts';
import { Indexer } from './indexer.ts';
import { statisticsOf } from './statistics.ts';
import { soughtIn } from './terms.ts';
import { timelineOf } from './timeline.ts';

const WIPE_PATIENCE_MS = 2000;

/** The work behind `RecordsApi`. */
export class Records implements RecordsApi {
  readonly #services: Services;
  readonly #orchestrator: Orchestrator;
  readonly #indexer: Indexer;
  readonly #eraser: Eraser;
  #isClosed = false;

  constructor(services: Services, orchestrator: Orchestrator) {
    this.#services = services;
    this.#orchestrator = orchestrator;
    this.#indexer = new Indexer(services.store);
    this.#eraser = new Eraser(services);
  }

  async searchRuns(query: RunQuery): Promise<FoundRuns> {
    const pending = await this.#indexer.catchUpBriefly();
    const { index } = this.#indexer;
    const typed = query.text?.trim() ?? '';
    const words = soughtIn(typed);
    // Signs alone, such as an emoji, can still be in a title.
    const found = index.search(query, words.length === 0 && typed ? [{ text: typed }] : words);
    return { ...found, workspaces: index.workspaces(), pending };
  }

  async readTimeline(runId: string, text = ''): Promise<Timeline> {
    const { store } = this.#services;
    const sought = soughtIn(text).map((word) => word.text);
    return timelineOf(store.getRun(runId), store.readEvents(runId), sought);
  }

  async readStep(runId: string, stepId: string): Promise<StepDetail> {
    const { store } = this.#services;
    const { detailOf } = await import('./step.ts');
    const detail = detailOf(stepId, store.readEvents(store.getRun(runId).id), store);
    if (!detail) throw new ProblemError('stepMissing', { id: runId, step: stepId });
    return detail;
  }

  async runStatistics(days: number, scope: RunScope): Promise<RunStatistics> {
    const pending = await this.#indexer.catchUpBriefly();
    return { ...statisticsOf(this.#indexer.index, days, scope), pending };
  }

  async runAsJsonLines(runId: string): Promise<string[]> {
    const { store } = this.#services;
    const { asJsonLines } = await import('./export.ts');
    return asJsonLines(store.getRun(runId), store.readEvents(runId), this.#services);
  }

  async exportRun(runId: string, path: string): Promise<void> {
    const lines = await this.runAsJsonLines(runId);
    await writeFile(path, `${lines.join('\n')}\n`).catch((error: unknown) => {
      throw new ProblemError('runNotExported', { path, detail: messageOf(error).split(',', 1).join() });
    });
  }

  async countExpired(retention: Retention): Promise<number> {
    return this.#eraser.countExpired(retention);
  }

  async applyRetention(): Promise<number> {
    const { retention } = await loadSettings(this.#services.env, this.#services.home);
    const deleted = await this.#eraser.deleteExpired(retention, (runId) => this.#orchestrator.letGo(runId));
    await this.#wipe();
    return deleted;
  }

  async deleteRuns(runIds: string[]): Promise<void> {
    for (const id of runIds) this.#services.store.getRun(id);
    await paced(runIds, (id) => this.#orchestrator.delete(id)).finally(() => this.#wipe());
  }

  indexRuns(): Promise<void> {
    return this.#indexer.catchUp();
  }

  async finishWiping(): Promise<boolean> {
    const hasNoFiles = !this.#isClosed && (await this.#eraser.wipeFiles());
    return !this.#isClosed && (await this.#eraser.wipePages()) && hasNoFiles;
  }

  /** After a deletion. The rewriting of a very large database goes on after this resolves. */
  async #wipe(): Promise<void> {
    await this.#eraser.wipeFiles();
    if (this.#isClosed) return;
    // If it fails it stays on record, and is tried again.
    await Promise.race([this.#eraser.wipePages().catch(() => {}), sleep(WIPE_PATIENCE_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#indexer.stop();
    this.#services.store.connection.makeWay?.();
    await this.#eraser.idle();
  }
}
