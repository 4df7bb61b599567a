import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

/** Scrolling down to within this many pixels of the end starts following again. */
const NEAR_END = 32;
/** A scroll this soon after a wheel, key or touch is the user's. */
const INPUT_MS = 500;

interface Sticky {
  scroller: RefObject<HTMLDivElement | null>;
  following: boolean;
  follow: () => void;
}

/** Keeps the end of the scroller's only child in view as it grows, until the user scrolls up or opens a row. */
export function useStickToBottom(): Sticky {
  const scroller = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const resume = useRef(() => {});

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return undefined;
    let stuck = true;
    let inputAt = -Infinity;
    let dragging = false;
    let last = { top: 0, range: 0 };
    const measure = (): typeof last => ({ top: box.scrollTop, range: box.scrollHeight - box.clientHeight });
    const stick = (next: boolean): void => setFollowing((stuck = next));

    function onResize(): void {
      if (stuck) box?.scrollTo({ top: box.scrollHeight });
      last = measure();
      stick(stuck || last.range - last.top < 2);
    }
    function onScroll(): void {
      const now = measure();
      const gap = now.range - now.top;
      // Rows that change size also move the position up.
      const byUser = dragging || performance.now() - inputAt < INPUT_MS;
      if (byUser && now.top < last.top && gap > 2) stick(false);
      else if (now.top > last.top && gap < NEAR_END) stick(true);
      last = now;
    }
    function onClick({ target }: MouseEvent): void {
      if ((target as Element).closest('[aria-expanded="false"]')) stuck = false;
    }
    resume.current = () => {
      stuck = true;
      onResize();
    };

    const observer = new ResizeObserver(onResize);
    observer.observe(box);
    observer.observe(box.firstElementChild);
    const listening = new AbortController();
    const options = { passive: true, signal: listening.signal };
    box.addEventListener('scroll', onScroll, options);
    box.addEventListener('click', onClick, options);
    for (const type of ['wheel', 'keydown', 'touchmove'])
      box.addEventListener(type, () => (inputAt = performance.now()), options);
    box.addEventListener('mousedown', () => (dragging = true), options);
    addEventListener('mouseup', () => (dragging = false), options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return { scroller, following, follow: useCallback(() => resume.current(), []) };
}
