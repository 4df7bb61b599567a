import type { Frame, Page } from 'playwright';
import { untilAborted } from '../harness/until-aborted.ts';
import { idOfFrame, inPage } from './in-page.ts';
import type { OutlineRequest, PageOutline, Place } from './page-api.ts';
import type { Handle, Refs } from './refs.ts';

/** A frame that is busy or still loading must not hold up the page around it. */
const FRAME_MS = 1000;

export interface Line {
  text: string;
  place: Place;
  state?: string;
  row?: number;
  isFaded?: boolean;
  /** Present for a control. */
  handle?: Handle;
  /** The element that shows the text that was sought. */
  hit?: { handle: Handle; share: number };
}

export interface Snapshot extends Pick<PageOutline, 'title' | 'isPartial' | 'screens'> {
  page: Page;
  url: string;
  lines: Line[];
  refs: Refs;
}

interface Reading extends OutlineRequest {
  refs: Refs;
  mayRead: (frame: Frame) => boolean;
}

async function readFrame(frame: Frame, reading: Reading): Promise<Omit<PageOutline, 'lines'> & { lines: Line[] }> {
  const { refs, band, whole, seek } = reading;
  const children = frame.childFrames();
  const [outline, childIds] = await Promise.all([
    inPage(frame, 'outline', { band, whole, seek }),
    Promise.all(children.map(idOfFrame)),
  ]);
  const handles = refs.adopt(frame, outline);
  const lines = outline.lines.map(({ text, place, state, row, isFaded, hit }, at): Line => {
    const found = hit && { handle: refs.ofText(frame, hit.id, text), share: hit.share };
    return { text, place, state, row, isFaded, handle: handles[at], hit: found };
  });
  if (children.length === 0) return { ...outline, lines };

  const nested = lines.map(async (line, at) => {
    const { id, band: inner } = outline.lines[at] ?? {};
    const child = inner && children[childIds.indexOf(id)];
    if (!child) return [line];
    const inside = await readChild(child, { ...reading, band: inner });
    if (!inside) return [{ ...line, state: 'not loaded' }];
    const placed = line.place === 'within' ? inside : inside.map((own) => ({ ...own, place: line.place }));
    return [line, ...placed, { text: '(End of frame.)', place: placed.at(-1)?.place ?? line.place }];
  });
  return { ...outline, lines: (await Promise.all(nested)).flat() };
}

async function readChild(frame: Frame, reading: Reading): Promise<Line[] | undefined> {
  if (!reading.mayRead(frame)) return undefined;
  const read = await untilAborted(readFrame(frame, reading), AbortSignal.timeout(FRAME_MS)).catch(() => undefined);
  // It may have gone elsewhere meanwhile.
  return reading.mayRead(frame) ? read?.lines : undefined;
}

export async function takeSnapshot(page: Page, reading: Reading): Promise<Snapshot> {
  const { title, isPartial, screens, lines } = await readFrame(page.mainFrame(), reading);
  // Read last, so that a page that has just left for another site cannot pass as the one before.
  return { page, url: page.url(), title, isPartial, screens, lines, refs: reading.refs };
}

export const valueOf = ({ state = '' }: Line): string => /= "(.*)"/.exec(state)?.[1] ?? '';

/** All that a person could read on the page, with or without what the agent itself has `typed` and is still there. */
export function wordsOf({ title, lines }: Snapshot, { typed = true } = {}): string {
  const isEcho = (line: Line): boolean => !typed && JSON.stringify(line.handle?.typed) === `"${valueOf(line)}"`;
  const shown = lines.filter(({ isFaded }) => !isFaded);
  return [title, ...shown.map((line) => (isEcho(line) ? line.text : `${line.text} ${valueOf(line)}`))].join(' ');
}
