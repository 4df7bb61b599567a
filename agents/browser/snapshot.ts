import { errors, type Frame, type Locator, type Page } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import { hostOf } from './address.ts';
import { allWords, type AriaNode, type Box, type Line, outline } from './outline.ts';

/** What the accessibility tree gives no role. Canvases are where desktop control is most needed. */
const UNLISTED = {
  canvas: 'canvas:visible',
  editor: '[contenteditable]:not([contenteditable=false], [role]):visible',
};
const MAX_UNLISTED = 10;
const MEASURE_MS = 3000;
const FRAMES_MS = { someUnloaded: 250, allLoaded: 3000 };

export interface Control {
  ref: string;
  role: string;
  name: string;
  box: Box;
  locator: Locator;
}

export interface Snapshot {
  url: string;
  title: string;
  viewport: Box;
  lines: Line[];
  controls: Control[];
  /** Everything that the page says, for checking an expectation. */
  words: string;
  /** The frames that the agent may read and act in. */
  frames: Frame[];
}

/** Short refs that last as long as their element and are never reused, so that a stale one hits nothing. */
export class Refs {
  readonly #byPage = new WeakMap<Page, Map<string, string>>();
  #count = 0;

  /** Begins a snapshot. The function gives the ref for each element's key; keys that are not seen again lapse. */
  renew(page: Page): (key: string) => string {
    const previous = this.#byPage.get(page);
    const current = new Map<string, string>();
    this.#byPage.set(page, current);
    return (key) => {
      const ref = previous?.get(key) ?? `e${++this.#count}`;
      current.set(key, ref);
      return ref;
    };
  }
}

async function findUnlisted(frame: Frame, role: string, selector: string): Promise<Omit<Control, 'ref'>[]> {
  const locators = (await frame.locator(selector).all()).slice(0, MAX_UNLISTED);
  const boxes = await Promise.all(locators.map((locator) => locator.boundingBox({ timeout: MEASURE_MS })));
  return locators.flatMap((locator, index) => (boxes[index] ? [{ role, name: '', locator, box: boxes[index] }] : []));
}

const coincide = (one: Box, other: Box): boolean =>
  (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(one[side] - other[side]) <= 3);

/** In reading order: higher up, or to the left on the same rows. */
const comesBefore = (one: Box, other: Box): boolean =>
  one.y < other.y || (one.y < other.y + other.height && one.x < other.x);

/** Playwright waits for every frame, even a lazy one that may never load. At its timeout it gives what it has. */
async function readTree(page: Page, signal: AbortSignal): Promise<AriaNode[]> {
  const someUnloaded = page.frames().some((frame) => frame.url() === '');
  for (let timeout = someUnloaded ? FRAMES_MS.someUnloaded : FRAMES_MS.allLoaded; ; timeout *= 4) {
    try {
      return await page.ariaSnapshotJSON({ mode: 'ai', boxes: true, timeout, signal });
    } catch (error) {
      if (!(error instanceof errors.TimeoutError)) throw error;
    }
  }
}

export async function takeSnapshot(page: Page, refs: Refs, signal: AbortSignal): Promise<Snapshot> {
  const tree = await readTree(page, signal);
  // Read after the tree, so that a page that has just left for another site cannot pass as the one before.
  const url = page.url();
  const mayRead = (frameUrl: string): boolean => {
    const parsed = URL.parse(frameUrl);
    return parsed !== null && (isLoopback(hostOf(parsed)) || hostOf(parsed) === hostOf(new URL(url)));
  };
  const isReadable = (frame: Frame | null): boolean =>
    !frame || (mayRead(frame.url()) && isReadable(frame.parentFrame()));
  const frames = page.frames().filter(isReadable);
  // A frame or an element can go while it is being measured.
  const searches = frames.flatMap((frame) =>
    Object.entries(UNLISTED).map(([role, selector]) => findUnlisted(frame, role, selector).catch(() => [])),
  );
  const [title, ...unlisted] = await Promise.all([page.title(), ...searches]);

  const viewport = { x: 0, y: 0, width: 0, height: 0, ...page.viewportSize() };
  const refFor = refs.renew(page);
  const controls: Control[] = [];
  const lines = outline(tree, viewport, {
    mayRead,
    register({ ariaRef, ...control }) {
      const ref = refFor(ariaRef);
      controls.push({ ...control, ref, locator: page.locator(`aria-ref=${ariaRef}`) });
      return ref;
    },
  });

  for (const [index, control] of unlisted.flat().entries()) {
    const { role, box } = control;
    const ref = refFor(`${role} ${index} ${url}`);
    controls.push({ ...control, ref });
    const line = { text: `${role} ${Math.round(box.width)}x${Math.round(box.height)} [${ref}]`, box };
    // With a pointer cursor it is there already, as a nameless clickable.
    const twin = lines.findIndex((other) => other.text.startsWith('clickable [') && coincide(other.box, box));
    if (twin >= 0) lines[twin] = line;
    else lines.splice(lines.findLastIndex((other) => comesBefore(other.box, box)) + 1, 0, line);
  }
  return { url, title, viewport, lines, controls, words: `${title} ${allWords(tree, mayRead)}`, frames };
}
