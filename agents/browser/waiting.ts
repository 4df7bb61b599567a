import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;

/** Tries until `attempt` gives something, and once more when `ms` have passed, in case the machine was just slow. */
export async function poll<T>(
  ms: number,
  attempt: () => Promise<T | false | undefined> | T | false | undefined,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const deadline = performance.now() + ms;
  for (;;) {
    const isLast = performance.now() >= deadline;
    const found = await attempt();
    if (found) return found;
    if (isLast) return undefined;
    await sleep(POLL_MS, undefined, { signal });
  }
}
