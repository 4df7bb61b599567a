import type { Frame, Page } from 'playwright';
import { untilAborted } from '../harness/until-aborted.ts';
import { inPage } from './in-page.ts';
import type { Journal } from './journal.ts';
import type { Rest } from './page-api.ts';
import { poll } from './waiting.ts';

/** A request that takes longer may be one that never ends. */
const REQUESTS_MS = 1000;
const NAVIGATION_MS = 10_000;
/** Between a page's saying that it leaves and the request for the next. */
const DEPARTURE_MS = 200;
const REST_MS = 2000;
const ROUNDS = 4;

/** Nothing when the document is replaced meanwhile, or does not answer. */
const restOf = (frame: Frame, patient: boolean): Promise<Rest | undefined> =>
  untilAborted(inPage(frame, 'rest', patient), AbortSignal.timeout(REST_MS)).catch(() => undefined);

/**
 * Waits for the page, and the `frame` that was acted in, to come to rest. There is a cap, so that one that never does
 * still works. Resolves to whether the action has timers left, which only a `patient` wait sits out.
 */
export async function settle(page: Page, journal: Journal, frame?: Frame, patient = false): Promise<boolean> {
  const start = performance.now();
  const left = (ms: number): number => start + ms - performance.now();
  const frames = [...new Set([page.mainFrame(), frame ?? page.mainFrame()])];
  const isNavigating = (): boolean => frames.some((each) => journal.isNavigating(each));
  for (let round = 0; round < ROUNDS && !page.isClosed(); round++) {
    const { started } = journal;
    const rests = await Promise.all(frames.filter((each) => !each.isDetached()).map((each) => restOf(each, patient)));
    if (rests.some((rest) => rest?.leaving) && journal.navigations === 0)
      await poll(DEPARTURE_MS, () => journal.navigations > 0);
    const isStill = rests.every((rest) => rest && !rest.leaving) && journal.started === started;
    if (isStill && journal.pending.size === 0) return rests.some((rest) => rest?.hasTimers);

    await journal.until(() => !isNavigating(), left(NAVIGATION_MS));
    // A new document is of no use before its scripts have come.
    if (journal.navigations > 0 && !isNavigating())
      await page.waitForLoadState('domcontentloaded', { timeout: Math.max(1, left(NAVIGATION_MS)) }).catch(() => {});
    if (!(await journal.until(() => journal.pending.size === 0, left(REQUESTS_MS)))) break;
  }
  return false;
}
