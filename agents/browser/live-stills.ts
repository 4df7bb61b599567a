import type { Page } from 'playwright';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Session } from './session.ts';

/** Calls that follow each other directly come sooner than this, and a model's next reply later. */
const IDLE_MS = 200;
const CAPTURE_MS = 3000;
const MOST_PAGES = 12;

/** Not Playwright's screenshot, which changes the page's styles and viewport for a moment. */
async function capture(page: Page): Promise<Uint8Array> {
  const devtools = await page.context().newCDPSession(page);
  try {
    const { data } = await devtools.send('Page.captureScreenshot', { format: 'jpeg', quality: 80 });
    return Buffer.from(data, 'base64');
  } finally {
    devtools.detach().catch(() => {});
  }
}

/** The latest picture of each address that an agent has seen. They are taken while its model thinks. */
export class Stills {
  readonly #session: Session;
  readonly #isHeld: () => boolean;
  readonly #byUrl = new Map<string, Uint8Array>();
  #due?: { url: string; timer: NodeJS.Timeout; taking?: Promise<void> };

  constructor(session: Session, isHeld: () => boolean) {
    this.#session = session;
    this.#isHeld = isHeld;
  }

  takeSoon({ url }: { url: string }): void {
    this.interrupt();
    // The page may have changed since its last picture, which must not pass for the final one.
    this.#byUrl.delete(url);
    this.#due = { url, timer: setTimeout(() => void this.#takeDue(), IDLE_MS).unref() };
  }

  /** A call is beginning. It never waits for a picture. */
  interrupt(): void {
    clearTimeout(this.#due?.timer);
    this.#due = undefined;
  }

  /** Those that have not been collected before. */
  async collect(): Promise<{ url: string; bytes: Uint8Array }[]> {
    await this.#takeDue();
    this.interrupt();
    const stills = [...this.#byUrl].map(([url, bytes]) => ({ url, bytes }));
    this.#byUrl.clear();
    return stills;
  }

  async #takeDue(): Promise<void> {
    const due = this.#due;
    // A page that has closed or hangs goes without.
    if (due) await (due.taking ??= this.#take(due).catch(() => {}));
  }

  async #take(due: { url: string }): Promise<void> {
    const session = this.#session;
    const page = session.current;
    if (!page || !/^(https?|file):/.test(due.url)) return;
    // Only at this address is it known that the agent may see the page.
    const isAsLeft = (): boolean => this.#due === due && page.url() === due.url && !this.#isHeld();
    if (!isAsLeft()) return;
    const taking = session.dialogs.unlessOneOpens(() => capture(page));
    const bytes = await untilAborted(taking, AbortSignal.timeout(CAPTURE_MS));
    if (!isAsLeft()) return;
    this.#byUrl.set(due.url, bytes);
    for (const url of [...this.#byUrl.keys()].slice(0, -MOST_PAGES)) this.#byUrl.delete(url);
  }
}
