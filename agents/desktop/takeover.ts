import type { CDPSession, Page } from 'playwright';
import { ProblemError } from '../../shared/problems.ts';
import type { Session } from '../browser/session.ts';
import { ToolError } from '../harness/tool.ts';
import type { Display } from './display.ts';
import { type Input, MARKER, type Point, type Region, type Screenshot, type Size } from './driver-api.ts';
import { chordNamed, chordsWriting } from './keys.ts';
import { STAGE_LEFT } from './xvfb.ts';

const WHOLE_PAGE = { x: 0, y: 0, width: 20_000, height: 20_000 };
/** On a private display only the page's own menus can lie over it. On the user's, anything can. */
const UNCOVERED_SHARE = { private: 0.6, real: 0.999 };

async function moveWindow(devtools: CDPSession, left: number): Promise<void> {
  const { windowId } = await devtools.send('Browser.getWindowForTarget');
  await devtools.send('Browser.setWindowBounds', { windowId, bounds: { left, top: 0 } });
}

/** Mouse, keyboard and screenshots, confined to the page that one session shows. */
export class Takeover implements AsyncDisposable {
  readonly session: Session;
  readonly #display: Display;
  readonly #attached = new Map<Page, CDPSession>();
  /** The latest screenshot, and the part of the screen that it shows. */
  #shown: { image: Size; region: Region; page: Page } | undefined;
  #isSending = false;
  #isOver = false;

  constructor(session: Session, display: Display) {
    this.session = session;
    this.#display = display;
  }

  async screenshot(): Promise<Screenshot> {
    const page = await this.session.page();
    // Nothing moves or covers a window on the private display's stage.
    const known = this.#display.isPrivate && this.#shown?.page === page ? this.#shown.region : undefined;
    const region = known ?? (await this.#locate(page));
    const image = await this.#display.driver.capture(region);
    this.#shown = { image, region, page };
    return image;
  }

  click(pixel: Point): Promise<void> {
    return this.#send((region) => ({ kind: 'click', at: this.#onScreen(pixel, region) }));
  }

  scroll(direction: 'up' | 'down', pixel?: Point): Promise<void> {
    return this.#send((region) => ({
      kind: 'scroll',
      direction,
      at: pixel
        ? this.#onScreen(pixel, region)
        : { x: region.x + Math.floor(region.width / 2), y: region.y + Math.floor(region.height / 2) },
    }));
  }

  press(key: string): Promise<void> {
    const chord = chordNamed(key);
    return this.#send(() => ({ kind: 'keys', chords: [chord] }));
  }

  async type(text: string): Promise<void> {
    // Only the private display is sure to have a US layout and no input method.
    const chords = this.#display.isPrivate ? chordsWriting(text) : undefined;
    if (chords) return this.#send(() => ({ kind: 'keys', chords }));
    // The browser's own text input takes any character and, unlike pasting, leaves the clipboard alone.
    const page = await this.session.page();
    await page.keyboard.type(text);
  }

  /** Cuts off any input that is under way, and clears the stage for the next agent. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#isOver = true;
    if (this.#isSending) await this.#display.stopDriver();
    await Promise.allSettled(
      [...this.#attached.values()].map(async (devtools) => {
        if (this.#display.isPrivate) await moveWindow(devtools, 0);
        await devtools.detach();
      }),
    );
  }

  async #send(inputFor: (region: Region) => Input): Promise<void> {
    const region = await this.#locate(await this.session.page());
    // A stop can come while the page is being found.
    if (this.#isOver) return;
    this.#isSending = true;
    await this.#display.driver.send(inputFor(region), region).finally(() => (this.#isSending = false));
  }

  #onScreen({ x, y }: Point, region: Region): Point {
    const shown = this.#shown;
    if (shown?.region.width !== region.width || shown.region.height !== region.height) {
      throw new ToolError('The window has changed since the last screenshot.', 'Take a new screenshot.');
    }
    const { width, height } = shown.image;
    if (x < 0 || y < 0 || x >= width || y >= height) {
      throw new ToolError(
        `${x}, ${y} lies outside the screenshot.`,
        `Give pixels within its ${width}x${height}.`,
        'invalid',
      );
    }
    return {
      x: region.x + Math.floor((x * region.width) / width),
      y: region.y + Math.floor((y * region.height) / height),
    };
  }

  /**
   * Raises the page, gives it the keyboard, and finds it by covering it with a colour for a moment.
   * Unlike sums over window bounds, this holds at any scale and toolbar height, and proves that it is in sight.
   */
  async #locate(page: Page): Promise<Region> {
    const { driver, isPrivate } = this.#display;
    const devtools = await this.#attach(page);
    await page.bringToFront();
    await devtools.send('Overlay.highlightRect', { ...WHOLE_PAGE, color: MARKER });
    const region = await driver
      .findMarker(isPrivate ? UNCOVERED_SHARE.private : UNCOVERED_SHARE.real)
      .finally(() => devtools.send('Overlay.hideHighlight'));
    if (!region) throw new ProblemError('desktopPageHidden');
    await driver.waitForMarkerToGo(region);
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

/** The escalations under way in a run, by the id of the agent whose page it is. */
export class Takeovers extends Map<string, Takeover> implements AsyncDisposable {
  async [Symbol.asyncDispose](): Promise<void> {
    this.clear();
  }
}
