import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** Visits the items in order, pausing so that a long list does not hold up the window. */
export async function paced<T>(items: Iterable<T>, visit: (item: T) => Promise<void> | void): Promise<void> {
  let resumed = performance.now();
  for (const item of items) {
    const pending = visit(item);
    if (pending) await pending;
    if (performance.now() - resumed < SLICE_MS) continue;
    await setImmediate();
    resumed = performance.now();
  }
}

export function* batches<T>(items: T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
