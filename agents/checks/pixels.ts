// A desktop step, replayed at its place in the page. The browser's own input does for that, so it needs no display.
import type { Page } from 'playwright';
import type { Step } from '../../shared/checks.ts';
import type { BrowserLevel } from '../../shared/requests.ts';
import { authorizeFrames, authorizeKeys, authorizePage } from '../browser/guard.ts';
import { levelOf } from '../browser/input.ts';
import { press } from '../browser/keyboard.ts';
import type { Session } from '../browser/session.ts';
import type { ToolContext } from '../harness/tool.ts';
import { stepFailed } from './perform.ts';

const DRAG_MOVES = 10;
const WHEEL_PIXELS = 500;
/** A game that looks at its input once a frame would miss a press that ends at once. */
const HELD_MS = 40;

export function levelOfDesktop({ desktop, text }: Step): BrowserLevel {
  if (desktop === 'move' || desktop === 'scroll') return 'observe';
  return desktop === 'type' || desktop === 'key' ? levelOf({ action: desktop, key: text }) : 'click';
}

/** Scrolls to a place if need be, and gives it in the viewport. */
async function reveal(page: Page, [x, y]: [number, number]): Promise<[number, number]> {
  const place = await page.evaluate<[number, number] | null>(`(() => {
    const inSight = () => ${x} >= scrollX && ${x} < scrollX + innerWidth && ${y} >= scrollY && ${y} < scrollY + innerHeight;
    if (!inSight()) scrollTo({ left: ${x} - innerWidth / 2, top: ${y} - innerHeight / 2, behavior: 'instant' });
    return inSight() ? [${x} - scrollX, ${y} - scrollY] : null;
  })()`);
  if (!place) throw stepFailed(`The page does not reach to ${x}, ${y}.`);
  return place;
}

async function work(page: Page, { desktop, at, via = [], until, text = '', direction }: Step): Promise<void> {
  const { mouse, keyboard } = page;
  if (at) await mouse.move(...(await reveal(page, at)));
  if (desktop === 'type') return keyboard.type(text);
  if (desktop === 'key') return press(page, text);
  if (desktop === 'scroll') {
    const distance = direction === 'up' || direction === 'left' ? -WHEEL_PIXELS : WHEEL_PIXELS;
    return direction === 'left' || direction === 'right' ? mouse.wheel(distance, 0) : mouse.wheel(0, distance);
  }
  if (!at || desktop === 'move') return;
  if (desktop === 'drag' && until) {
    await mouse.down();
    for (const point of via) await mouse.move(...(await reveal(page, point)));
    await mouse.move(...(await reveal(page, until)), { steps: DRAG_MOVES });
    return mouse.up();
  }
  const button = desktop === 'right-click' ? 'right' : 'left';
  await mouse.click(...(await reveal(page, at)), {
    button,
    clickCount: desktop === 'double-click' ? 2 : 1,
    delay: HELD_MS,
  });
}

export async function performOnPixels(step: Step, session: Session, context: ToolContext): Promise<void> {
  const level = levelOfDesktop(step);
  const detail = `${step.desktop} as desktop control did`;
  const page = await authorizePage(session, context, level, detail);
  // A place says nothing of whose frame lies there, so each that has loaded must be allowed.
  if (level !== 'observe') await authorizeFrames(page.frames(), context, level, detail);
  if (level === 'type') await authorizeKeys(step.text ?? '', session, context);
  await session.during({ accept: step.accept }, () => work(page, step));
}
