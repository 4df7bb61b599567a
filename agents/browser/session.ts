import type { BrowserContext, Dialog, Frame, Page } from 'playwright';
import type { PageFacts } from '../../shared/results.ts';
import { Recorder } from '../checks/recorder.ts';
import type { Caller } from '../harness/tool.ts';
import { Browsers, type Chromium } from './chromium.ts';
import { DialogOpen, Dialogs } from './dialogs.ts';
import { PageHangs, unlessHung } from './hang.ts';
import { devtoolsOf, inPage, pageScript } from './in-page.ts';
import { Journal } from './journal.ts';
import { readLogin, secretsIn } from './logins.ts';
import { Network } from './network.ts';
import { Passwords } from './passwords.ts';
import { settle } from './settle.ts';
import { Refs } from './refs.ts';
import type { Snapshot } from './snapshot.ts';

const NEW_TAB_MS = 3000;

export interface Failure {
  action: string;
  cause: string;
  /** Whether the page did get the click or the keys, so that doing it again may do it twice. */
  landed: boolean;
  goal?: string;
  expect?: string;
}

/** One agent's own browser context: its tabs, and what it has been told and has tried there. */
export class Session implements AsyncDisposable {
  readonly chromium: Chromium;
  readonly context: BrowserContext;
  readonly network: Network;
  readonly journal = new Journal();
  readonly refs = new Refs();
  readonly passwords = new Passwords();
  readonly recorder = new Recorder(this);
  readonly dialogs = new Dialogs(this.journal);
  /** Whether its pages are being kept from files outside the workspace. */
  filtersFiles = false;
  /** The failed actions that count towards the escalation. */
  failures: Failure[] = [];
  /** The page as the agent last saw it. */
  told: Snapshot | undefined;
  /** The page as it was last read, whether or not the agent was told. */
  latest: Snapshot | undefined;
  /** Whether the last action set timers that have yet to fire. */
  hasTimers = false;
  /** What the action under way is waiting for. */
  expected: 'upload' | 'download' | undefined;
  /** The reloads in a row that showed nothing new, and when the last was. */
  reloads = { count: 0, at: 0 };
  /** What the call under way has found out, for the person's view of its result. */
  facts: PageFacts = {};
  #tabs: Page[] = [];
  #current: Page | undefined;
  /** Resolves once the tab that a page has asked for is there. */
  #arrivingTab: Promise<unknown> | undefined;

  constructor(chromium: Chromium, context: BrowserContext, network: Network) {
    this.network = network;
    this.chromium = chromium;
    this.context = context;
    this.journal.watch(context, network);
    context.on('page', (page) => this.#adopt(page));
    context.on('dialog', (dialog) => this.dialogs.receive(dialog, dialog.page() === this.#current));
    context.on('dialogclosed', (dialog) => this.dialogs.forget(dialog));
  }

  get tabs(): readonly Page[] {
    return this.#tabs;
  }

  get current(): Page | undefined {
    return this.#current;
  }

  /** The current tab, or a blank one if none is left. */
  async page(): Promise<Page> {
    return this.#current ?? this.chromium.newWindow(this.context);
  }

  switchTo(page: Page | undefined): void {
    this.#current = page;
    this.#leavePage();
  }

  get dialog(): Dialog | undefined {
    return this.dialogs.open;
  }

  /** Does something to the page, and waits for what follows from it, or until it opens a dialog that asks something. */
  async during<T>(how: { accept?: boolean; frame?: Frame }, action: () => Promise<T>): Promise<T | undefined> {
    if (this.dialog) throw new DialogOpen();
    this.journal.beginAction();
    this.dialogs.answer = how.accept;
    const frame = how.frame ?? this.#current?.mainFrame();
    // One that waits for its server does not answer either.
    const probe = async (): Promise<unknown> =>
      frame && !this.journal.isNavigating(frame.page().mainFrame()) && inPage(frame, 'focusedField');
    const work = async (): Promise<T> => {
      const outcome = await action();
      await this.settle(await this.page(), how.frame);
      return outcome;
    };
    try {
      return await this.dialogs.unlessOneOpens(() => unlessHung(work(), probe));
    } catch (error) {
      if (error instanceof PageHangs && frame) this.discard(frame.page());
      if (error instanceof DialogOpen) return undefined;
      throw error;
    } finally {
      this.dialogs.answer = undefined;
    }
  }

  /** Waits for the page to come to rest, and for any tab that it has opened. */
  async settle(page: Page, frame?: Frame, patient = false): Promise<void> {
    this.hasTimers = await settle(page, this.journal, frame, patient);
    await this.#arrivingTab;
    if (this.#current && this.#current !== page) await settle(this.#current, this.journal);
  }

  /** Gives up on a tab that has crashed or hangs. */
  discard(page: Page): void {
    this.#forget(page);
    page.close().catch(() => {});
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.network[Symbol.dispose]();
    // It fails only if the browser has gone already.
    await this.context.close().catch(() => {});
  }

  #leavePage(): void {
    this.failures = [];
    this.told = undefined;
    this.latest = undefined;
    if (this.dialog) void this.dialogs.close(this.dialog, false);
  }

  #adopt(page: Page): void {
    const { notes } = this.journal;
    if (this.#current) notes.add('A new tab opened, and is now the current one.');
    this.#tabs.push(page);
    this.switchTo(page);
    page.on('framenavigated', (frame) => {
      if (page === this.#current && frame === page.mainFrame()) this.failures = [];
    });
    page.on('domcontentloaded', () => {
      if (page === this.#current) this.told = undefined;
    });
    page.on('close', () => this.#forget(page));
    page.on('crash', () => {
      notes.add('A tab crashed.');
      this.discard(page);
    });
    // With a listener the system's file dialog stays shut, and with it every file on the machine.
    page.on('filechooser', () => this.expected !== 'upload' && notes.add('The page asked for a file; use upload.'));
    page.on('download', (download) => {
      if (this.expected === 'download') return;
      notes.add(`${download.suggestedFilename()} was not saved; use download.`);
      download.cancel().catch(() => {});
    });
    this.#expectTabsFrom(page).catch(() => {});
  }

  /** Playwright tells of a new tab only once it has loaded, which is too late for the reply to the click. */
  async #expectTabsFrom(page: Page): Promise<void> {
    const devtools = await devtoolsOf(page);
    devtools.on('Page.windowOpen', () => {
      this.#arrivingTab = this.context.waitForEvent('page', { timeout: NEW_TAB_MS }).catch(() => {});
    });
    devtools.on('Page.javascriptDialogClosed', (answer) => (this.recorder.lastAnswer = answer));
    await devtools.send('Page.enable');
  }

  #forget(page: Page): void {
    this.#tabs = this.#tabs.filter((tab) => tab !== page);
    if (page !== this.#current) return;
    this.journal.notes.add('The tab closed.');
    this.switchTo(this.#tabs.at(-1));
  }
}

/** A run's sessions, by agent. */
export class Sessions implements AsyncDisposable {
  readonly #byAgent = new Map<string, Session>();

  async of(caller: Caller): Promise<Session> {
    const chromium = await caller.resources.app.get(Browsers).get(caller);
    const known = this.#byAgent.get(caller.agentId);
    if (known?.chromium === chromium) {
      known.network.caller = caller;
      return known;
    }

    await known?.[Symbol.asyncDispose]();
    const { login } = caller.definition;
    const signedIn = login === undefined ? undefined : readLogin(caller.home, login);
    using opened = new DisposableStack();
    const network = opened.use(await Network.open(caller));
    const context = await chromium.newContext(network.proxyUrl);
    if (signedIn) await context.setStorageState(signedIn);
    await context.addInitScript(pageScript());
    const session = new Session(chromium, context, network);
    for (const secret of signedIn ? secretsIn(signedIn) : []) session.passwords.add(secret);
    opened.move();
    if (known) session.journal.notes.add('The browser was restarted, so its pages are gone.');
    this.#byAgent.set(caller.agentId, session);
    return session;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#byAgent.values()].map((session) => session[Symbol.asyncDispose]()));
  }
}
