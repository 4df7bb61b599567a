import type { Direction } from '../page-api.ts';
import { elementAt, elementOf, lineageOf } from './elements.ts';

const SCROLLS = /^(auto|scroll)$/;
/** A little of what was in sight stays so. */
const SCREENS = { up: -0.9, down: 0.9, left: -0.9, right: 0.9, top: -1e5, bottom: 1e5 };

/** How far down an element with a scroll bar of its own is. */
export function describeScroller(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (!SCROLLS.test(style.overflowY) || element === document.scrollingElement) return undefined;
  const { scrollHeight, clientHeight, scrollTop } = element;
  const travel = scrollHeight - clientHeight;
  // The body's overflow is the viewport's, unless the root has its own.
  const isViewport = element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible';
  if (travel < 8 || isViewport) return undefined;
  return `${element.id && `#${element.id} `}${Math.round(Math.abs(scrollTop))} of ${travel} px`;
}

const goesUpOrDown = (direction: Direction): boolean => direction !== 'left' && direction !== 'right';

function move(element: Element, direction: Direction): boolean {
  const isVertical = goesUpOrDown(direction);
  const isRoot = element === document.scrollingElement;
  if (!isRoot && !SCROLLS.test(getComputedStyle(element)[isVertical ? 'overflowY' : 'overflowX'])) return false;
  const step = SCREENS[direction];
  const { scrollTop, scrollLeft } = element;
  const by = isVertical
    ? { top: step * Math.min(element.clientHeight, innerHeight) }
    : { left: step * Math.min(element.clientWidth, innerWidth) };
  element.scrollBy({ ...by, behavior: 'instant' });
  return element.scrollTop !== scrollTop || element.scrollLeft !== scrollLeft;
}

/** Scrolls the nearest thing around the element that can. With none named, the page, else what is in its middle. */
export function scroll(id: number | undefined, direction: Direction): boolean {
  const start = id === undefined ? elementAt(innerWidth / 2, innerHeight / 2) : elementOf(id);
  const around = start ? [...lineageOf(start)] : [];
  const namesList = id !== undefined && goesUpOrDown(direction);
  const list = namesList && around.find((element) => describeScroller(element, getComputedStyle(element)));
  if (list) {
    // The end of a list is not a reason to move the page instead.
    move(list, direction);
    return true;
  }
  const page = document.scrollingElement ? [document.scrollingElement] : [];
  const isInDialog = around.some((element) => element.matches('dialog, [role=dialog]'));
  const candidates = id === undefined && !isInDialog ? [...page, ...around] : [...around, ...page];
  return candidates.some((element) => move(element, direction));
}
