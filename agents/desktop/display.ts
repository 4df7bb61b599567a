import PQueue from 'p-queue';
import type { Problem } from '../../shared/problems.ts';
import { findOnPath } from '../browser/executable.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import type { DriverApi } from './driver-api.ts';
import { type Driver, startDriver } from './driver-process.ts';
import { startXvfb, type Xvfb } from './xvfb.ts';

/** Keeps toolkits from finding the user's Wayland desktop. */
export const X11_ONLY = { XDG_SESSION_TYPE: 'x11', GDK_BACKEND: 'x11', QT_QPA_PLATFORM: 'xcb', SDL_VIDEODRIVER: 'x11' };

/** A screen for windows: a private X server, or the user's own desktop. */
export class Display implements AsyncDisposable {
  /** For the programs that use it. */
  readonly env: NodeJS.ProcessEnv;
  readonly xvfb: Xvfb | undefined;
  readonly #turns = new PQueue({ concurrency: 1 });
  #driver: Driver | undefined;

  constructor(env: NodeJS.ProcessEnv, xvfb?: Xvfb) {
    this.env = xvfb ? { ...env, ...xvfb.env, ...X11_ONLY, WAYLAND_DISPLAY: undefined } : env;
    this.xvfb = xvfb;
  }

  get isPrivate(): boolean {
    return this.xvfb !== undefined;
  }

  /** Started at first use, and again after a crash. */
  get driver(): DriverApi {
    if (!this.#driver) {
      const driver = startDriver(this.env);
      void driver.ended.then(() => (this.#driver = undefined));
      this.#driver = driver;
    }
    return this.#driver.api;
  }

  /** There is one pointer and one keyboard, so agents take turns. Disposing of the result ends the turn. */
  waitForTurn(signal: AbortSignal): Promise<Disposable> {
    const turn = Promise.withResolvers<Disposable>();
    const hold = (): Promise<void> =>
      new Promise((release) => (signal.aborted ? release() : turn.resolve({ [Symbol.dispose]: release })));
    void this.#turns.add(hold);
    return untilAborted(turn.promise, signal);
  }

  async stopDriver(): Promise<void> {
    await this.#driver?.[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stopDriver();
    await this.xvfb?.[Symbol.asyncDispose]();
  }
}

export async function openPrivateDisplay(env: NodeJS.ProcessEnv, screen?: string[]): Promise<Display | undefined> {
  const executable = process.platform === 'linux' ? findOnPath('Xvfb', env) : undefined;
  const xvfb = executable === undefined ? undefined : await startXvfb(executable, env, screen);
  return xvfb && new Display(env, xvfb);
}

/** The user's own desktop, or why nut-js cannot work it. */
export function ownDisplay(env: NodeJS.ProcessEnv): Display | Problem {
  if (process.platform !== 'linux') return new Display(env);
  if (env['WAYLAND_DISPLAY']) return { code: 'desktopWayland' };
  return env['DISPLAY'] ? new Display(env) : { code: 'noDisplay' };
}

/** The best display to be had, or why there is none. */
export const openDisplay = async (env: NodeJS.ProcessEnv): Promise<Display | Problem> =>
  (await openPrivateDisplay(env)) ?? ownDisplay(env);
