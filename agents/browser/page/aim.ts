// Where the pointer must go to reach an element, and a guard against its landing elsewhere.
import type { Aim, Point, Purpose } from '../page-api.ts';
import { clip } from '../text.ts';
import { isDisabled, roleOf } from './controls.ts';
import { elementAt, elementOf, holds, lineageOf, rowTexts, tagOf } from './elements.ts';

const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;
/** A header or footer that stays in place covers some of these. */
const ALIGNMENTS = ['center', 'end', 'start'] as const;
const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
/** After this a press is not the one that was aimed, but desktop control's or a person's. */
const GUARD_MS = 2000;

let guard: { target: Element; until: number; missed?: boolean } | undefined;
let hasDoubted = false;

const reaches = (target: Element, hit: Element): boolean =>
  lineageOf(hit).some((at) => at === target || (at instanceof HTMLLabelElement && at.control === target));

/** Such as the placeholder that a custom select lays over its own input. */
function isDecoration(field: Element, hit: Element): boolean {
  const { height } = field.getBoundingClientRect();
  const isSnug = (around: Element): boolean => around.getBoundingClientRect().height < 3 * height;
  const isFloating = lineageOf(hit).some((at) => getComputedStyle(at).position === 'fixed' && !holds(at, field));
  return !isFloating && lineageOf(field).some((around) => isSnug(around) && holds(around, hit));
}

function* spotsOf(element: Element): Generator<Point> {
  const own = [...element.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  const contents = document.createRange();
  contents.selectNodeContents(element);
  for (const box of (own.length > 0 ? own : [...contents.getClientRects()]).slice(0, 3)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 1 || bottom - top < 1) continue;
    for (const [x, y] of SPOTS) yield { x: left + x * (right - left), y: top + y * (bottom - top) };
  }
}

function coveredBy(hit: Element, target: Element): Aim {
  const apart = [...lineageOf(hit)].filter((at) => !holds(at, target));
  const cover = apart.findLast((at) => /^(fixed|sticky|absolute)$/.test(getComputedStyle(at).position)) ?? hit;
  const words = apart.length > 0 && cover instanceof HTMLElement ? clip(cover.innerText, 80) : '';
  return { kind: 'covered', by: `${tagOf(cover)}${words && ` "${words}"`}` };
}

function tryFromHere(target: Element, purpose: Purpose, scrolled: boolean): Aim {
  let cover: Element | undefined;
  let onInnerControl: Point | undefined;
  for (const at of spotsOf(target)) {
    const hit = elementAt(at.x, at.y);
    if (!hit) continue;
    // A press there would go to another document, and perhaps another site.
    if (purpose === 'click' && hit !== target && roleOf(hit) === 'frame') cover ??= hit;
    else if (reaches(target, hit) || (purpose === 'type' && isDecoration(target, hit))) {
      // The middle of a card may be a button of its own.
      if (!lineageOf(hit).some((inner) => inner !== target && holds(target, inner) && roleOf(inner)))
        return { kind: 'ready', at, scrolled };
      onInnerControl ??= at;
    } else cover ??= hit;
  }
  if (onInnerControl) return { kind: 'ready', at: onInnerControl, scrolled };
  return cover ? coveredBy(cover, target) : { kind: 'outside' };
}

function isInRewrittenRow(target: Element): boolean {
  const row = lineageOf(target).find((at) => rowTexts.has(at));
  return row !== undefined && rowTexts.get(row) !== row.textContent;
}

export function aim(id: number, purpose: Purpose): Aim {
  const target = elementOf(id);
  // The row may hold other data now, which a new look tells. Not twice running, since some never stop changing.
  hasDoubted = !hasDoubted && target !== undefined && isInRewrittenRow(target);
  if (!target || hasDoubted) return { kind: 'gone' };
  const control = (target instanceof HTMLLabelElement && target.control) || target;
  if (purpose !== 'hover' && isDisabled(control)) return { kind: 'disabled' };
  // Its list would open outside the page.
  if (purpose === 'click' && target.matches('select:not([multiple], [size])')) return { kind: 'select' };
  const isBoxless = getComputedStyle(target).display === 'contents';
  if (!isBoxless && !target.checkVisibility({ visibilityProperty: true })) return { kind: 'hidden' };

  let found = tryFromHere(target, purpose, false);
  const first = found;
  for (const block of ALIGNMENTS) {
    if (found.kind === 'ready') break;
    target.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    found = tryFromHere(target, purpose, true);
  }
  guard = found.kind === 'ready' && purpose === 'click' ? { target, until: performance.now() + GUARD_MS } : undefined;
  return found.kind === 'outside' ? first : found;
}

export function aimThrough(id: number, inner: Point): Aim {
  const frame = elementOf(id);
  if (!(frame instanceof HTMLElement)) return { kind: 'gone' };
  const style = getComputedStyle(frame);
  const locate = (): Point => {
    const box = frame.getBoundingClientRect();
    const scale = box.width / frame.offsetWidth;
    return {
      x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x) * scale,
      y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y) * scale,
    };
  };
  let at = locate();
  if (elementAt(at.x, at.y) === frame) return { kind: 'ready', at, scrolled: false };
  frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  // A frame may be taller than the viewport.
  scrollBy({ top: locate().y - innerHeight / 2, behavior: 'instant' });
  at = locate();
  const hit = elementAt(at.x, at.y);
  if (hit === frame) return { kind: 'ready', at, scrolled: true };
  return hit ? coveredBy(hit, frame) : { kind: 'outside' };
}

/** The page can move between aiming and pressing. A press that would hit something else is kept from it. */
export function guardPointer(): void {
  function check(event: Event): void {
    if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.until) return;
    if (guard.missed === undefined) {
      const hit = elementAt(event.clientX, event.clientY);
      guard.missed = !hit || !reaches(guard.target, hit);
    }
    if (!guard.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true });
}

export function missed(): boolean {
  const verdict = guard?.missed ?? false;
  guard = undefined;
  return verdict;
}
