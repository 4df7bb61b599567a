import { watchFile } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, BrowserWindow, Menu, powerMonitor, Tray } from 'electron';
import { homeFolder } from '../../agents/definitions/home.ts';
import { settingsFile } from '../../agents/definitions/settings.ts';
import { resourcePath } from '../../agents/paths.ts';
import type { Engine } from '../../shared/engine-api.ts';
import type { AnyEvent } from '../../shared/events.ts';
import type { Arrival, TrayStatus } from '../../shared/window-api.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { TaskBoard } from '../../shared/tasks/api.ts';
import { describeProblem } from '../../shared/translate.ts';
import { agentHasControls } from '../banner.ts';
import { loadPreferences } from '../preferences.ts';
import { say, translator } from '../texts.ts';
import type { Windows } from '../windows.ts';
import { hasTrayHost } from './host.ts';
import { askToQuit, closeWithoutTray } from './leaving.ts';
import { setStartAtLogin, startsAtLogin } from './login-item.ts';
import { trayMenu } from './menu.ts';
import { newsBetween, toRun, type TrayState, trayStateOf } from './news.ts';
import { newsInWords, notify } from './notifications.ts';
import { Shortcut } from './shortcut.ts';

// At login the desktop's panel may start after Cadre.
const HOST_TRIES = 10;
const HOST_WAIT_MS = 1000;
const SETTINGS_POLL_MS = 2000;

const EMPTY: TaskBoard = { paused: false, tasks: [], inbox: [], busy: [] };
const iconOf = (state: TrayState): string => resourcePath('icons', `tray-${state}.png`);

/** Cadre with no window: its icon and menu, its notifications and its shortcut, over the scheduler. */
export class TrayControls {
  readonly #engine: Engine;
  readonly #windows: Windows;
  readonly #tray = new Tray(iconOf('idle'));
  readonly #shortcut = new Shortcut(() => this.#act(() => this.#windows.showPromptBox()));
  #board = EMPTY;
  #drawn = { state: 'idle', menu: '' };
  #lookedAt = Date.now();
  #lastReported = '';

  constructor(engine: Engine, windows: Windows) {
    this.#engine = engine;
    this.#windows = windows;
  }

  async start(): Promise<void> {
    const engine = this.#engine;
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.#tray.on('click', () => this.#act(() => this.#windows.show()));
    translator.on('languageChanged', () => this.#draw());
    app.on('browser-window-focus', (_event, window) => window === this.#windows.main && this.#draw());
    // Before the engine closes, whose endings are no news.
    app.once(
      'before-quit',
      engine.watchTasks(() => void this.#refresh()),
    );
    engine.subscribe((event) => this.#tellOfChat(event));
    await this.#refresh(true);
    // Polled, since a switch of profile replaces the file, and it may be a link.
    watchFile(settingsFile(homeFolder(process.env)), { interval: SETTINGS_POLL_MS, persistent: false }, () => {
      void Promise.all([this.#readShortcut(), loadPreferences(engine)]);
    });
    await this.#readShortcut();
    const scheduler = await engine.serveTasks((problem) => this.report(problem));
    powerMonitor.on('resume', () => void scheduler.wake());
  }

  async status(): Promise<TrayStatus> {
    await this.#readShortcut();
    const { keys: shortcut, problem } = this.#shortcut;
    return { isShown: await hasTrayHost(), startsAtLogin: startsAtLogin(), shortcut, problem };
  }

  setStartAtLogin(wanted: boolean): void {
    setStartAtLogin(wanted);
    this.#draw();
  }

  async waitForHost(): Promise<boolean> {
    for (let tries = 1; !(await hasTrayHost()); tries++) {
      if (tries === HOST_TRIES) return false;
      await sleep(HOST_WAIT_MS);
    }
    return true;
  }

  async mayClose(window: BrowserWindow): Promise<boolean> {
    if (await hasTrayHost()) return true;
    await this.#refresh();
    await closeWithoutTray(this.#board, window);
    return false;
  }

  async quit(): Promise<void> {
    await this.#refresh();
    await askToQuit(this.#board, this.#windows.main);
  }

  /** The scheduler meets a lasting fault at each look, and the user is told once. */
  report(problem: Problem): void {
    const sentence = describeProblem(translator, problem);
    if (sentence !== this.#lastReported && !this.#windows.showProblem(problem)) this.#notify('Cadre', sentence);
    this.#lastReported = sentence;
  }

  async #readShortcut(): Promise<void> {
    // The window tells of settings that cannot be read.
    const settings = await this.#engine.readSettings().catch(() => undefined);
    if (settings) this.#shortcut.set(settings.tray.shortcut);
  }

  async #refresh(isFirst = false): Promise<void> {
    try {
      const board = await this.#engine.readTasks();
      const before = isFirst ? { ...board, busy: [] } : this.#board;
      this.#board = board;
      for (const news of newsBetween(before, board))
        if (news.kind !== 'asks' || !news.isChat || !this.#isWatched) this.#notify(...newsInWords(news), news.leadsTo);
    } catch (error) {
      this.report(problemOf(error));
    }
    this.#draw();
  }

  #tellOfChat(event: AnyEvent): void {
    if (event.type !== 'turn.ended' || event.status === 'stopped' || event.status === 'interrupted' || this.#isWatched)
      return;
    // A quick turn ends before the board has shown it.
    const chat = this.#board.busy.find(({ id }) => id === event.runId) ?? this.#engine.readRun(event.runId).summary;
    const body = event.problem ? describeProblem(translator, event.problem) : event.text || say('ending.done');
    if (chat.kind === 'chat') this.#notify(chat.title, body, toRun(chat));
  }

  get #isWatched(): boolean {
    return this.#windows.main !== undefined && BrowserWindow.getFocusedWindow() === this.#windows.main;
  }

  #notify(title: string, body: string, leadsTo?: Arrival): void {
    notify(title, body, () => this.#act(() => this.#windows.show(leadsTo)));
  }

  #act(work: () => unknown): void {
    if (agentHasControls()) return;
    this.#lastReported = '';
    Promise.try(work).catch((error: unknown) => this.report(problemOf(error)));
  }

  #draw(): void {
    if (this.#isWatched) this.#lookedAt = Date.now();
    const state = trayStateOf(this.#board, this.#lookedAt);
    const template = trayMenu(this.#board, {
      engine: this.#engine,
      act: (work) => this.#act(work),
      show: (arrival) => this.#windows.show(arrival),
      showPromptBox: () => this.#windows.showPromptBox(),
      startsAtLogin: startsAtLogin(),
      setStartAtLogin: (wanted) => this.setStartAtLogin(wanted),
      quit: () => this.quit(),
    });
    // Setting a menu closes it under the user's pointer, so only a change is drawn.
    const menu = JSON.stringify(template);
    if (state !== this.#drawn.state) this.#tray.setImage(iconOf(state));
    if (state !== this.#drawn.state || menu !== this.#drawn.menu)
      this.#tray.setToolTip(`Cadre: ${say(`icon.${state}`)}`);
    if (menu !== this.#drawn.menu) this.#tray.setContextMenu(Menu.buildFromTemplate(template));
    this.#drawn = { state, menu };
  }
}

export async function startTray(engine: Engine, windows: Windows): Promise<TrayControls> {
  const controls = new TrayControls(engine, windows);
  await controls.start();
  return controls;
}
