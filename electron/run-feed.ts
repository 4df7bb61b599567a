import type { Engine } from '../shared/engine-api.ts';
import { type AnyEvent, changesStatus } from '../shared/events.ts';
import type { WindowApi } from '../shared/window-api.ts';

const FRAME_MS = 16;

type Listener = Pick<WindowApi, 'runLoaded' | 'runAdvanced' | 'runsChanged'>;

/** Sends the window the events of the one run that it shows, a frame's worth at a time. */
export class RunFeed {
  readonly close: () => void;
  readonly #engine: Pick<Engine, 'readRun'>;
  readonly #listener: Listener;
  #watched: string | undefined;
  #batch: AnyEvent[] = [];
  #listChanged = false;
  #flushDue = false;

  constructor(engine: Pick<Engine, 'readRun' | 'subscribe'>, listener: Listener) {
    this.#engine = engine;
    this.#listener = listener;
    this.close = engine.subscribe((event) => this.#take(event));
  }

  /**
   * Deltas have no sequence number to tell a repeat by. So the run is read, the batch that the reading
   * covers is dropped, and the result is sent, all in one tick and down the same channel as later batches.
   */
  watch(runId: string | undefined): void {
    this.#watched = undefined;
    if (runId !== undefined) this.#listener.runLoaded(runId, JSON.stringify(this.#engine.readRun(runId).events));
    this.#batch = [];
    this.#watched = runId;
  }

  reload(runId: string): void {
    if (runId === this.#watched) this.watch(runId);
    this.#listener.runsChanged();
  }

  #take(event: AnyEvent): void {
    if (event.runId === this.#watched) this.#batch.push(event);
    this.#listChanged ||= changesStatus(event);
    if (this.#flushDue || (!this.#listChanged && this.#batch.length === 0)) return;
    this.#flushDue = true;
    setTimeout(() => this.#flush(), FRAME_MS);
  }

  #flush(): void {
    this.#flushDue = false;
    if (this.#watched && this.#batch.length > 0) this.#listener.runAdvanced(this.#watched, this.#batch);
    if (this.#listChanged) this.#listener.runsChanged();
    this.#batch = [];
    this.#listChanged = false;
  }
}
