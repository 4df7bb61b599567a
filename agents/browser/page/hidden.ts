// The ways in which a page hides an element that still has a box.

const CLIPPED_AWAY = /^(inset\((50|100)%\)|circle\(0(px|%)[ )]|rect\((\dpx), \4, \4, \4\))/;

export interface Seen {
  element: Element;
  style: CSSStyleDeclaration;
  box: DOMRect;
}

export const isAnimated = (element: Element): boolean =>
  element.getAnimations().some(({ playState }) => playState === 'running');

function isOutOfSight({ element, style, box }: Seen): boolean {
  const { position } = style;
  const own = element as HTMLElement;
  if (box.width <= 1 || box.height <= 1) {
    const isShrunk = own.offsetWidth > 1 && own.offsetHeight > 1;
    return isShrunk || (style.display !== 'contents' && style.overflow !== 'visible');
  }
  if (position === 'fixed') {
    const isAside = box.right + scrollX <= 0 || box.left >= innerWidth;
    // Inside a transformed element, a fixed one scrolls with the page.
    return isAside || ((box.bottom <= 0 || box.top >= innerHeight) && !own.offsetParent);
  }
  if (position !== 'absolute') return false;
  if (box.right < -innerWidth || (box.bottom < 0 && own.offsetTop + box.height < -innerHeight)) return true;
  return CLIPPED_AWAY.test(style.clipPath) || CLIPPED_AWAY.test(style.getPropertyValue('clip'));
}

/** Collapsed, shrunk, clipped for screen readers, or parked off the page. */
export function isTuckedAway(seen: Seen): boolean {
  const { element } = seen;
  return (
    element !== document.body &&
    element !== document.documentElement &&
    isOutOfSight(seen) &&
    !isAnimated(element) &&
    !holdsWhatEscapes(seen)
  );
}

/** A collapsed parent does not clip a fixed child, and some pages keep their toasts and dialogs in one. */
function holdsWhatEscapes({ element, style }: Seen): boolean {
  const { firstElementChild: child } = element;
  return style.transform === 'none' && child !== null && getComputedStyle(child).position === 'fixed';
}
