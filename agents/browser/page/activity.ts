// Tells when the page has done what an action set off.
import type { Rest } from '../page-api.ts';

const CAP_MS = 400;
const FRAME_MS = 100;
const IDLE_MS = 50;
/** A timer this short is part of the action's effect. */
const PROMPT_MS = 50;
/** One this short may be a debounce. Longer ones mostly tidy up, as by hiding a message. */
const DEBOUNCE_MS = 300;
/** A timer that sets another, and so on, is an animation or a poll. */
const MOST_LINKS = 3;
const INPUT_EVENT = /^(click|(mouse|pointer)(down|up)|key(down|up)|input|change|submit|drop|scroll)$/;

/** A transition this short is how something comes or goes. */
const TRANSITION_MS = 500;
const COMES_OR_GOES = /^(opacity|visibility|transform|translate|scale)$/;

/** In a sandboxed document no timer fires and no listener is called, and each try is logged as an error. */
export const runsScripts = !matchMedia('(scripting: none)').matches;

// A page's tests or libraries may replace these.
const later = setTimeout.bind(window);
const nextFrame = requestAnimationFrame.bind(window);
const whenIdle = requestIdleCallback.bind(window);

/** The delays of the timers that input has set, by their ids. */
const timers = new Map<unknown, number>();
let links = 0;
let leftAt = -Infinity;

export function watchActivity(): void {
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(set, self, args) {
      const [callback, wanted, ...rest] = args;
      const delay = Number(wanted) || 0;
      const link = links > 0 ? links + 1 : Number(INPUT_EVENT.test(window.event?.type ?? ''));
      if (link === 0 || link > MOST_LINKS || delay > DEBOUNCE_MS || typeof callback !== 'function')
        return Reflect.apply(set, self, args);
      const id = later(() => {
        timers.delete(id);
        links = link;
        try {
          Reflect.apply(callback, window, rest);
        } finally {
          links = 0;
        }
      }, delay);
      timers.set(id, delay);
      return id;
    },
  });
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    window[name] = new Proxy(window[name], {
      apply(clear, self, args) {
        timers.delete(args[0]);
        return Reflect.apply(clear, self, args);
      },
    });
  }
  addEventListener('beforeunload', () => (leftAt = performance.now()));
}

/** A hidden frame is never drawn, and a busy page never idle. */
const drawnAndIdle = (): Promise<unknown> =>
  new Promise((resolve) => {
    later(resolve, FRAME_MS + IDLE_MS);
    nextFrame(() => whenIdle(resolve, { timeout: IDLE_MS }));
  });

/** Else a dialog that is fading out would be read as still there, and waiting for it would slow every click. */
function finishTransitions(): boolean {
  const brief = document
    .getAnimations()
    .filter(
      (each) =>
        each instanceof CSSTransition &&
        each.playState === 'running' &&
        COMES_OR_GOES.test(each.transitionProperty) &&
        Number(each.effect?.getComputedTiming().endTime) <= TRANSITION_MS,
    );
  for (const transition of brief) transition.finish();
  return brief.length > 0;
}

/** Waits for a frame in which the DOM does not change, with a cap, so that a page that never rests still works. */
export async function rest(patient: boolean): Promise<Rest> {
  if (!runsScripts) return { leaving: false, hasTimers: false };
  const start = performance.now();
  const awaited = (): boolean => timers.values().some((delay) => patient || delay <= PROMPT_MS);
  let changed = false;
  const observer = new MutationObserver((records) => {
    // Scripts animate by inline style.
    changed ||= records.some(({ attributeName }) => attributeName !== 'style');
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  finishTransitions();
  let rounds = 0;
  do {
    changed = false;
    await drawnAndIdle();
    if (++rounds < MOST_LINKS && finishTransitions()) changed = true;
  } while ((changed || awaited()) && performance.now() - start < CAP_MS);
  observer.disconnect();
  const leaving = start - leftAt < CAP_MS;
  leftAt = -Infinity;

  return { leaving, hasTimers: timers.size > 0 };
}
