import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { RunIndex } from '../store/run-index.ts';
import type { Store } from '../store/store.ts';
import { saidIn } from './said.ts';
import { tallyOf } from './tally.ts';
import { termsOf } from './terms.ts';

const EVENTS_AT_ONCE = 150;
const SLICE_MS = 8;
// A question waits this long for the index, and is then answered from what there is.
const PATIENCE_MS = 40;

/** Brings the index level with the events, a slice at a time. It goes by the record alone, so nothing can be missed. */
export class Indexer {
  readonly index: RunIndex;
  readonly #store: Store;
  /** Oldest first, and taken from the end. */
  #queue: string[] = [];
  #working?: Promise<void>;
  #isStopped = false;

  constructor(store: Store) {
    this.#store = store;
    this.index = new RunIndex(store.connection);
  }

  catchUp(): Promise<void> {
    this.#queue = this.index.behind().reverse();
    return (this.#working ??= this.#work().finally(() => (this.#working = undefined)));
  }

  /** Resolves soon, to the number of runs that are still to do. */
  async catchUpBriefly(): Promise<number> {
    // A long catching up is not waited for again and again.
    if (this.#working && this.#queue.length > 10) return this.#queue.length;
    // Searching what is there still works when the index cannot be written, as on a full disk.
    const done = this.catchUp().catch(() => (this.#queue = []));
    await Promise.race([done, sleep(PATIENCE_MS, undefined, { ref: false })]);
    return this.#queue.length;
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #work(): Promise<void> {
    while (this.#queue.length > 0 && !this.#isStopped) {
      const until = performance.now() + SLICE_MS;
      this.#store.atomically(() => {
        for (let id = this.#queue.at(-1); id && performance.now() < until; id = this.#queue.at(-1))
          if (this.#advance(id)) this.#queue.pop();
      });
      // Another process's writer only tries now and then, so the lock must be free for a while.
      if (this.#queue.length > 0) await (this.#queue.length > 10 ? sleep(2) : setImmediate());
    }
  }

  /** Returns whether the run is done. */
  #advance(runId: string): boolean {
    const after = this.index.indexedSeq(runId);
    if (after === undefined) return true;
    const { events, lastSeq } = this.#store.readSomeEvents(runId, after, EVENTS_AT_ONCE);
    if (lastSeq === undefined) return true;
    const terms = termsOf(events.map(saidIn).join('\n'));
    this.index.add(runId, lastSeq, terms, tallyOf(events, after > 0 ? this.index.agentsOf(runId) : []));
    return lastSeq - after < EVENTS_AT_ONCE;
  }
}
