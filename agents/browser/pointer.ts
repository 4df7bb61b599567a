// What is done to a page with the pointer, by way of its DOM, and why that can fail.
import type { Frame } from 'playwright';
import { ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { idOfFrame, inPage } from './in-page.ts';
import type { Aim, Direction, Point, Purpose } from './page-api.ts';
import { Obstacle, type Target } from './targets.ts';
import { clip } from './text.ts';
import { poll } from './waiting.ts';

/** How long a target gets to be enabled and uncovered, or to hold still. */
const READY_MS = 600;
const VERDICT_MS = 1000;
const DRAG_STEPS = 8;
const WHEEL = {
  up: [0, -600],
  down: [0, 600],
  left: [-600, 0],
  right: [600, 0],
  top: [0, -1e5],
  bottom: [0, 1e5],
} as const;

type Ready = Extract<Aim, { kind: 'ready' }>;

/** A point in a frame is carried out through each frame around it. */
async function aimAt({ handle }: Target, purpose: Purpose): Promise<Aim> {
  let { frame } = handle;
  if (frame.isDetached()) return { kind: 'gone' };
  let aim = await inPage(frame, 'aim', handle.id, purpose);
  for (
    let parent = frame.parentFrame();
    parent && aim.kind === 'ready';
    [frame, parent] = [parent, parent.parentFrame()]
  ) {
    // A frame in another process scrolls those around it a moment later, and is hit only where it was last drawn.
    if (aim.scrolled) await inPage(parent, 'rest', false);
    aim = await inPage(parent, 'aimThrough', (await idOfFrame(frame)) ?? 0, aim.at);
    if (aim.kind === 'ready' && aim.scrolled) await inPage(parent, 'rest', false);
  }
  return aim;
}

function obstacleOf(aim: Exclude<Aim, Ready>, { label, handle }: Target): Error {
  switch (aim.kind) {
    case 'covered':
      return new Obstacle(`${label} is covered by ${clip(aim.by, 200)}.`);
    case 'disabled':
      return new ToolError(`${label} is disabled.`, 'Do first whatever enables it.');
    case 'select':
      return new ToolError(`${label} is a list of options.`, 'Use select, with the option as text.', 'invalid');
    case 'gone':
      return new Obstacle(`${handle.ref ?? label} has left the page.`);
    case 'hidden':
      return new Obstacle(`${label} is not visible.`);
    case 'outside':
      return new Obstacle(`${label} cannot be scrolled into view.`);
  }
}

/** Waits until the pointer can reach the target, and gives the point. */
export async function reach(target: Target, purpose: Purpose, signal: AbortSignal): Promise<Ready> {
  let aim: Aim = { kind: 'gone' };
  async function attempt(): Promise<boolean> {
    aim = await aimAt(target, purpose);
    if (aim.kind === 'gone') aim = await target.refresh().then(() => aimAt(target, purpose));
    return aim.kind === 'ready' || aim.kind === 'select';
  }
  await poll(READY_MS, attempt, signal);
  signal.throwIfAborted();
  const last = aim as Aim;
  if (last.kind === 'ready') return last;
  throw obstacleOf(last, target);
}

/** A button that closes its own window has worked. */
const unlessClosed =
  (frame: Frame) =>
  (error: unknown): void => {
    if (!frame.page().isClosed()) throw error;
  };

export async function click(target: Target, signal: AbortSignal, how?: 'double' | 'right'): Promise<void> {
  async function attempt(): Promise<boolean> {
    const { at } = await reach(target, 'click', signal);
    const { frame } = target.handle;
    const options = { clickCount: how === 'double' ? 2 : 1, button: how === 'right' ? how : 'left' } as const;
    await frame.page().mouse.click(at.x, at.y, options).catch(unlessClosed(frame));
    // A page that cannot answer is leaving, so the click has landed.
    return !(await untilAborted(inPage(frame, 'missed'), AbortSignal.timeout(VERDICT_MS)).catch(() => false));
  }
  if (!(await poll(READY_MS, attempt, signal))) throw new Obstacle(`${target.label} never stops moving.`);
}

export async function hover(target: Target, signal: AbortSignal): Promise<Ready> {
  const ready = await reach(target, 'hover', signal);
  await target.handle.frame.page().mouse.move(ready.at.x, ready.at.y);
  return ready;
}

export async function drag(from: Target, to: Target, signal: AbortSignal): Promise<void> {
  const { mouse } = from.handle.frame.page();
  let end: Point = (await reach(to, 'hover', signal)).at;
  const { at: start, scrolled } = await hover(from, signal);
  await mouse.down();
  try {
    if (scrolled) {
      await mouse.move(start.x + 6, start.y + 6, { steps: 2 });
      end = (await reach(to, 'hover', signal)).at;
    }
    await mouse.move(end.x, end.y, { steps: DRAG_STEPS });
    // Sortable lists place an item by the way in which it crosses the middle of another.
    await mouse.move(end.x + Math.sign(end.x - start.x) * 2, end.y + Math.sign(end.y - start.y) * 2);
  } finally {
    await mouse.up();
  }
}

/** Where nothing has a scroll bar the wheel is turned instead, for pages that move by themselves. */
export async function scroll(
  main: Frame,
  way: Direction | undefined,
  target: Target | undefined,
  signal: AbortSignal,
): Promise<void> {
  // With no direction, a target is what should come into sight.
  if (target && !way && !/^(scrollable|frame)$/.test(target.handle.role)) {
    await reach(target, 'hover', signal);
    return;
  }
  const direction = way ?? 'down';
  const { frame = main, id, role } = target?.handle ?? {};
  if (role !== 'frame' && (await inPage(frame, 'scroll', id, direction))) return;
  const page = main.page();
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  await (target ? hover(target, signal) : page.mouse.move(width / 2, height / 2));
  await page.mouse.wheel(WHEEL[direction][0], WHEEL[direction][1]);
}
