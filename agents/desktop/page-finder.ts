import type { CDPSession, Page } from 'playwright';
import { ProblemError } from '../../shared/problems.ts';
import type { Display } from './display.ts';
import { MARKER, type Region } from './driver-api.ts';
import { WHOLLY_UNCOVERED } from './pixels.ts';
import { STAGE_LEFT } from './xvfb.ts';

const WHOLE_PAGE = { x: 0, y: 0, width: 20_000, height: 20_000 };
/** In CSS pixels. At every usual scale it comes to a whole number of the screen's. */
const RULER_WIDTH = 400;
// An element, because the developer tools' overlay is not drawn in CSS pixels on a scaled screen.
const SHOW_RULER = `(() => {
  const ruler = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  ruler.popover = 'manual';
  ruler.style.cssText = 'all:initial;position:fixed;left:0;top:0;width:${RULER_WIDTH}px;height:100px;background:rgb(${Object.values(MARKER).join()})';
  document.documentElement.appendChild(ruler).showPopover();
  return { remove: () => ruler.remove() };
})()`;
/** On a private display only the page's own menus can lie over it. On the user's, anything can. */
const UNCOVERED_SHARE = { private: 0.6, real: WHOLLY_UNCOVERED };

async function moveWindow(devtools: CDPSession, left: number): Promise<void> {
  const { windowId } = await devtools.send('Browser.getWindowForTarget');
  await devtools.send('Browser.setWindowBounds', { windowId, bounds: { left, top: 0 } });
}

/**
 * Finds a page on the screen by covering it with a colour for a moment.
 * Unlike sums over window bounds, this holds at any scale and toolbar height, and proves that it is in sight.
 */
export class PageFinder implements AsyncDisposable {
  readonly #display: Display;
  readonly #attached = new Map<Page, CDPSession>();
  #scale: number | undefined;

  constructor(display: Display) {
    this.#display = display;
    if (display.isPrivate) this.#scale = 1;
  }

  /** The pointer's units in one CSS pixel. */
  get scale(): number {
    return this.#scale ?? 1;
  }

  /** Raises the page and gives it the keyboard. */
  async find(page: Page): Promise<Region> {
    await this.#attach(page);
    await page.bringToFront();
    const region = await this.#marked(page, () => this.#findMarker());
    this.#scale ??= await this.#measure(page);
    return region;
  }

  /** Whether anything at all lies over the page. */
  async isCovered(page: Page): Promise<boolean> {
    const { driver } = this.#display;
    let isWhole = false;
    await this.#marked(page, async () => {
      const region = await this.#findMarker(UNCOVERED_SHARE.private);
      isWhole = await driver.isMarkerWhole();
      return region;
    });
    return !isWhole;
  }

  /** Clears the stage for the next agent. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(
      [...this.#attached.values()].map(async (devtools) => {
        if (this.#display.isPrivate) await moveWindow(devtools, 0);
        // Not awaited, since a page with an open dialog does not answer.
        devtools.detach().catch(() => {});
      }),
    );
  }

  /** The page's own width will not do: its window may be cut off by the edge of the screen. */
  async #measure(page: Page): Promise<number> {
    const ruler = await page.evaluateHandle<{ remove(): void }>(SHOW_RULER);
    const region = await this.#findMarker().finally(() => ruler.evaluate((shown) => shown.remove()));
    await this.#display.driver.waitForMarkerToGo(region);
    return region.width / RULER_WIDTH;
  }

  async #findMarker(uncovered = UNCOVERED_SHARE[this.#display.isPrivate ? 'private' : 'real']): Promise<Region> {
    const region = await this.#display.driver.findMarker(uncovered);
    if (!region) throw new ProblemError('desktopPageHidden');
    return region;
  }

  async #marked(page: Page, find: () => Promise<Region>): Promise<Region> {
    const devtools = await this.#attach(page);
    await devtools.send('Overlay.highlightRect', { ...WHOLE_PAGE, color: MARKER });
    const region = await find().finally(() => devtools.send('Overlay.hideHighlight'));
    await this.#display.driver.waitForMarkerToGo(region);
    return region;
  }

  async #attach(page: Page): Promise<CDPSession> {
    const known = this.#attached.get(page);
    if (known) return known;
    const devtools = await page.context().newCDPSession(page);
    this.#attached.set(page, devtools);
    if (this.#display.isPrivate) await moveWindow(devtools, STAGE_LEFT);
    await devtools.send('DOM.enable');
    await devtools.send('Overlay.enable');
    return devtools;
  }
}
