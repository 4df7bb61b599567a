import PQueue from 'p-queue';
import { type Browser, type BrowserContext, type CDPSession, chromium, type Page } from 'playwright';
import { messageOf, type Problem, ProblemError } from '../../shared/problems.ts';
import { Display, openDisplay } from '../desktop/display.ts';
import type { Caller } from '../harness/tool.ts';
import { findBrowser } from './executable.ts';

const VIEWPORT = { width: 1280, height: 720 };
const LAUNCH_MS = 30_000;
const IDLE_MS = 30_000;

// Each context has a proxy. With no other, and no names, the browser's own requests (updates, prefetching) go nowhere.
const OFFLINE = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-quic'];
const SWITCHES = [...OFFLINE, '--deny-permission-prompts', '--mute-audio'];
const PRIVATE_DISPLAY_SWITCHES = ['--ozone-platform=x11', '--force-device-scale-factor=1', '--disable-gpu'];

/** One running browser, and the display that it is on or the reason why it has none. */
export class Chromium implements AsyncDisposable {
  readonly display: Display | Problem;
  readonly #browser: Browser;
  readonly #devtools: CDPSession;
  readonly #creations = new PQueue({ concurrency: 1 });
  readonly #contextIds = new WeakMap<BrowserContext, string | undefined>();

  constructor(browser: Browser, devtools: CDPSession, display: Display | Problem) {
    this.#browser = browser;
    this.#devtools = devtools;
    this.display = display;
  }

  get isAlive(): boolean {
    return this.#browser.isConnected();
  }

  get version(): string {
    return this.#browser.version();
  }

  get isUnused(): boolean {
    return this.#browser.contexts().length === 0;
  }

  /** One at a time, because Playwright does not tell a context's id: it is the one that was not there before. */
  newContext(proxyUrl: string): Promise<BrowserContext> {
    const listIds = async (): Promise<string[]> =>
      (await this.#devtools.send('Target.getBrowserContexts')).browserContextIds;
    return this.#creations.add(async () => {
      const known = await listIds();
      // Unless told otherwise, Chromium goes round a proxy for the loopback.
      const proxy = { server: proxyUrl, bypass: '<-loopback>' };
      const context = await this.#browser.newContext({ viewport: VIEWPORT, proxy });
      this.#contextIds.set(
        context,
        (await listIds()).find((id) => !known.includes(id)),
      );
      return context;
    });
  }

  /** Opens behind the other windows. Playwright's `newPage` would take the focus from whoever has it. */
  async newWindow(context: BrowserContext): Promise<Page> {
    if (!(this.display instanceof Display)) return context.newPage();
    const target = { url: 'about:blank', browserContextId: this.#contextIds.get(context) };
    const [page] = await Promise.all([
      context.waitForEvent('page', { timeout: LAUNCH_MS }),
      this.#devtools.send('Target.createTarget', { ...target, newWindow: true, background: true, left: 0, top: 0 }),
    ]);
    return page;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _display = this.display instanceof Display ? this.display : undefined;
    await this.#browser.close();
  }
}

async function launchOn(display: Display | Problem, executablePath: string, env: NodeJS.ProcessEnv): Promise<Chromium> {
  const headed = display instanceof Display;
  try {
    const browser = await chromium.launch({
      executablePath,
      headless: !headed,
      env: headed ? display.env : env,
      args: [...SWITCHES, ...(headed && display.isPrivate ? PRIVATE_DISPLAY_SWITCHES : [])],
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      // Cadre closes it in its own order. If Cadre is killed, it ends when its pipe does.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: LAUNCH_MS,
    });
    return new Chromium(browser, await browser.newBrowserCDPSession(), display);
  } catch (error) {
    if (headed) await display[Symbol.asyncDispose]();
    const log = messageOf(error);
    // DISPLAY can name a server that is gone, as after an SSH session.
    if (headed && /XServer|Missing X server/.test(log)) return launchOn({ code: 'noDisplay' }, executablePath, env);
    const complaint = /\[err\] (?:\[[^\]]*\] )?(.+)/.exec(log)?.[1] ?? log.split('\n', 1).join();
    throw new ProblemError('browserFailed', { path: executablePath, detail: complaint.slice(0, 200) });
  }
}

/** Keeps one browser for each choice of browser settings, and replaces one that has died. One that no run has a page in is closed after a while. */
export class Browsers implements AsyncDisposable {
  readonly #running = new Map<string, Chromium>();
  readonly #changes = new PQueue({ concurrency: 1 });
  #idleTimer?: NodeJS.Timeout;

  get({ settings, env }: Pick<Caller, 'settings' | 'env'>): Promise<Chromium> {
    const key = JSON.stringify(settings.browser);
    return this.#changes.add(async () => {
      const known = this.#running.get(key);
      this.#closeWhenIdle();
      if (known?.isAlive) return known;
      this.#running.delete(key);
      await known?.[Symbol.asyncDispose]();

      const executable = findBrowser(settings.browser.executable, env);
      const display: Display | Problem = settings.browser.headless
        ? { code: 'browserHeadless' }
        : await openDisplay(env);
      const launched = await launchOn(display, executable, env);
      this.#running.set(key, launched);
      this.#closeWhenIdle();
      return launched;
    });
  }

  #closeWhenIdle(): void {
    const closeUnused = async (): Promise<void> => {
      for (const [key, running] of this.#running)
        if (running.isUnused && this.#running.delete(key)) await running[Symbol.asyncDispose]().catch(() => {});
      if (this.#running.size > 0) this.#closeWhenIdle();
    };
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(
      () => (this.#changes.pending > 0 ? this.#closeWhenIdle() : void this.#changes.add(closeUnused)),
      IDLE_MS,
    ).unref();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#changes.onIdle();
    clearTimeout(this.#idleTimer);
    await Promise.all([...this.#running.values()].map((running) => running[Symbol.asyncDispose]()));
  }
}
