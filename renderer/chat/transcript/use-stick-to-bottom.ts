import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

/** Scrolling down to within this many pixels of the end starts following again. */
const NEAR_END = 32;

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
      // Content that shrinks also moves the position up, and that is not the user.
      if (now.top < last.top && now.range >= last.range && gap > 2) stick(false);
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
    box.addEventListener('scroll', onScroll, { passive: true, signal: listening.signal });
    box.addEventListener('click', onClick, { signal: listening.signal });
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return { scroller, following, follow: useCallback(() => resume.current(), []) };
}
