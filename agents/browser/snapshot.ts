import type { Frame, Locator, Page } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import { hostOf } from './address.ts';
import { allWords, type AriaNode, type Box, type Line, outline } from './outline.ts';

const MAX_CANVASES = 10;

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

type Canvas = Pick<Control, 'box' | 'locator'>;

/** The accessibility tree leaves canvases out, and they are where desktop control is most needed. */
async function findCanvases(frames: Frame[], signal: AbortSignal): Promise<Canvas[]> {
  const inFrame = async (frame: Frame): Promise<Canvas[]> => {
    const locators = (await frame.locator('canvas:visible').all()).slice(0, MAX_CANVASES);
    const boxes = await Promise.all(locators.map((locator) => locator.boundingBox({ timeout: 1000, signal })));
    return locators.flatMap((locator, index) => (boxes[index] ? [{ locator, box: boxes[index] }] : []));
  };
  // A frame or a canvas can go while it is being measured.
  return (await Promise.all(frames.map((frame) => inFrame(frame).catch(() => [])))).flat();
}

const coincide = (one: Box, other: Box): boolean =>
  (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(one[side] - other[side]) <= 3);

export async function takeSnapshot(page: Page, refs: Refs, signal: AbortSignal): Promise<Snapshot> {
  const tree: AriaNode[] = await page.ariaSnapshotJSON({ mode: 'ai', boxes: true, signal });
  // Read after the tree, so that a page that has just left for another site cannot pass as the one before.
  const url = page.url();
  const mayRead = (frameUrl: string): boolean => {
    const parsed = URL.parse(frameUrl);
    return parsed !== null && (isLoopback(hostOf(parsed)) || hostOf(parsed) === hostOf(new URL(url)));
  };
  const isReadable = (frame: Frame | null): boolean =>
    !frame || (mayRead(frame.url()) && isReadable(frame.parentFrame()));
  const frames = page.frames().filter(isReadable);
  const [title, canvases] = await Promise.all([page.title(), findCanvases(frames, signal)]);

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

  for (const [index, canvas] of canvases.entries()) {
    const { box } = canvas;
    const ref = refFor(`canvas ${index} ${url}`);
    controls.push({ ...canvas, ref, role: 'canvas', name: '' });
    const line = { text: `canvas ${Math.round(box.width)}x${Math.round(box.height)} [${ref}]`, box };
    // A canvas with a pointer cursor is there already, as a nameless clickable.
    const twin = lines.findIndex((other) => other.text.startsWith('clickable [') && coincide(other.box, box));
    if (twin >= 0) lines[twin] = line;
    else lines.splice(lines.findLastIndex((other) => other.box.y <= box.y) + 1, 0, line);
  }
  return { url, title, viewport, lines, controls, words: `${title} ${allWords(tree, mayRead)}`, frames };
}
