import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError } from '../../shared/problems.ts';
import { poll } from '../browser/waiting.ts';
import { homeFolder } from '../definitions/home.ts';
import { tryLock } from '../files/process-lock.ts';
import { type Banner, Presence, STOP_KEY } from '../harness/presence.ts';
import type { ToolContext } from '../harness/tool.ts';
import { bannerStates, type BannerStates, plainBanner } from './banner.ts';
import type { Display } from './display.ts';

const WATCH_MS = 100;
/** How long the person's mouse must lie still before the agent goes on. */
const STILL_MS = 2000;

/** One agent's turn at a display's one pointer and keyboard. */
export interface Hold extends AsyncDisposable {
  /** Runs `work` once the person is not using the display, and tells it whether they have since the last time. */
  use<T>(context: ToolContext, work: (wasPaused: boolean) => Promise<T>): Promise<T>;
}

/** The person's own desktop: under a banner, with a stop key, and theirs again whenever they move the mouse. */
class OwnDesktop implements Hold {
  readonly #display: Display;
  readonly #presence: Presence;
  readonly #banner: Banner;
  readonly #states: BannerStates;
  readonly #over = new AbortController();
  readonly #watching: Promise<unknown>;
  #state: keyof BannerStates = 'working';
  #movedAt = -Infinity;
  #wasPaused = false;
  #isInUse = false;
  #looking: Promise<unknown> = Promise.resolve();

  constructor(display: Display, presence: Presence, banner: Banner, states: BannerStates) {
    this.#display = display;
    this.#presence = presence;
    this.#banner = banner;
    this.#states = states;
    this.#watching = this.#watch().catch(() => {});
  }

  async use<T>(context: ToolContext, work: (wasPaused: boolean) => Promise<T>): Promise<T> {
    const signal = AbortSignal.any([context.signal, this.#over.signal]);
    // Looked at again after each wait, since a request can open during any of them.
    do await context.untimed(() => poll(Infinity, () => this.#look(), signal));
    while (this.#presence.isAsking || this.#state !== 'working');
    signal.throwIfAborted();
    const wasPaused = this.#wasPaused;
    this.#wasPaused = false;
    this.#isInUse = true;
    return this.#presence.sending(work(wasPaused).finally(() => (this.#isInUse = false)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#over.abort();
    await Promise.allSettled([this.#watching, this.#looking, this.#presence.input]);
  }

  async #watch(): Promise<void> {
    for (;;) {
      await sleep(WATCH_MS, undefined, { signal: this.#over.signal });
      // A driver that has died is reported by the next call.
      await this.#look().catch(() => {});
    }
  }

  /** Brings the banner up to date. Resolves to whether the agent may go on. */
  #look(): Promise<boolean> {
    const looked = this.#looking.then(async () => {
      if (await this.#display.driver.pointerWasMoved()) this.#movedAt = performance.now();
      const isMoving = performance.now() - this.#movedAt < STILL_MS;
      const state = this.#presence.isAsking ? 'asking' : isMoving ? 'paused' : 'working';
      this.#wasPaused ||= state !== 'working';
      if (state !== this.#state && !this.#isInUse) {
        this.#state = state;
        await this.#banner.show(this.#states[state]);
      }
      return state === 'working';
    });
    this.#looking = looked.catch(() => {});
    return looked;
  }
}

async function holdOwnDesktop(display: Display, context: ToolContext): Promise<Hold> {
  const { signal, env, resources } = context;
  await using held = new AsyncDisposableStack();
  held.use(await context.untimed(() => poll(Infinity, () => tryLock(homeFolder(env), 'desktop'), signal)));
  // It takes the X11 banner with it, and the next agent's starts with no memory of where the pointer was.
  held.defer(() => display.stopDriver());
  const missing = await display.driver.missingPermission();
  if (missing) throw new ProblemError(missing);

  const presence = resources.app.get(Presence);
  const stop = (): void => context.stopTurn();
  const states = bannerStates(context);
  const banner = held.use(presence.openBanner?.(stop) ?? plainBanner(display, stop));
  if (!(await banner.show(states.working))) throw new ProblemError('stopKeyTaken', { key: STOP_KEY });
  const desktop = held.use(new OwnDesktop(display, presence, banner, states));
  signal.throwIfAborted();
  const kept = held.move();
  return { use: (caller, work) => desktop.use(caller, work), [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

/** Waits until no other agent has the display. The user's own needs their consent first. */
export async function takeHold(display: Display, context: ToolContext): Promise<Hold> {
  if (!display.isPrivate) return holdOwnDesktop(display, context);
  const turn = await context.untimed(() => display.waitForTurn(context.signal));
  return { use: (_context, work) => work(false), [Symbol.asyncDispose]: async () => turn[Symbol.dispose]() };
}
