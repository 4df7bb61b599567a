import type { Page } from 'playwright';
import type { Journal } from './journal.ts';
import { poll } from './waiting.ts';
import { untilAborted } from '../harness/until-aborted.ts';

// The little of the DOM that `waitForQuiet` uses. Declared here, so that no other Node code can see it.
declare const document: { addEventListener(type: 'scroll', listener: () => void, options: object): void };
declare const MutationObserver: new (changed: () => void) => {
  observe(target: unknown, options: object): void;
  disconnect(): void;
};

const QUIET = { quietMs: 50, capMs: 400 };
const REQUESTS_MS = 2000;
const ROUNDS = 3;

/** Runs in the page, so it may use nothing from this module. */
function waitForQuiet({ quietMs, capMs }: typeof QUIET): Promise<void> {
  return new Promise((resolve) => {
    const over = new AbortController();
    const finish = (): void => {
      observer.disconnect();
      over.abort();
      resolve();
    };
    let quiet = setTimeout(finish, quietMs);
    const restart = (): void => {
      clearTimeout(quiet);
      quiet = setTimeout(finish, quietMs);
    };
    const observer = new MutationObserver(restart);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    document.addEventListener('scroll', restart, { capture: true, signal: over.signal });
    setTimeout(finish, capMs);
  });
}

/** Waits for the page to come to rest, with a cap, so that one that never does still works. */
export async function settle(page: Page, journal: Journal): Promise<void> {
  const deadline = performance.now() + REQUESTS_MS;
  for (let round = 0; round < ROUNDS && !page.isClosed() && performance.now() < deadline; round++) {
    // It fails when the document is replaced meanwhile, and then the new one gets its turn.
    const rested = await untilAborted(page.evaluate(waitForQuiet, QUIET), AbortSignal.timeout(REQUESTS_MS)).then(
      () => true,
      () => false,
    );
    if (rested && journal.pending.size === 0) return;
    await poll(deadline - performance.now(), () => journal.pending.size === 0);
  }
}
