import type { BrowserWindow } from 'electron';
import type { Command } from '../shared/commands.ts';
import type { Arrival } from '../shared/window-api.ts';
import { type Problem, problemOf } from '../shared/problems.ts';
import { createHandlers, type Host } from './handlers.ts';
import { connectPage, type Page } from './ipc.ts';
import { offerReloadOnCrash } from './lifecycle.ts';
import { showContextMenu } from './menu.ts';
import { canvasColour, type OpeningWindow, openMainWindow, openWindow } from './window.ts';

const PROMPT_BOX = {
  width: 620,
  height: 168,
  minWidth: 0,
  minHeight: 0,
  frame: false,
  resizable: false,
  alwaysOnTop: true,
  skipTaskbar: true,
};

interface Open {
  window: BrowserWindow;
  page: Page;
  loaded: Promise<void>;
}

interface Owner extends Pick<Host, 'engine' | 'keys' | 'tray'> {
  /** Whether the window may go when the user closes it. */
  mayClose(window: BrowserWindow): Promise<boolean>;
}

function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}

/** The main window and the prompt box. Each is made when wanted and destroyed when closed, so the tray holds no page. */
export class Windows {
  /** Set once Cadre quits, which nothing may hold up. */
  isQuitting = false;
  readonly #owner: Owner;
  #main?: Open;
  #box?: Open;
  #arrival?: Arrival;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get main(): BrowserWindow | undefined {
    return this.#main?.window;
  }

  /** Resolves once the page has loaded. `opening` is the window that the launch began with. */
  show(arrival?: Arrival, opening?: OpeningWindow): Promise<void> {
    if (this.isQuitting) return Promise.resolve();
    // A page that is still loading has yet to take the one before.
    this.#arrival = arrival ?? (this.#main && this.#arrival);
    if (this.#main) {
      void this.#main.page.$callEvent('arrived');
      bringForward(this.#main.window);
    }
    this.#main ??= this.#openMain(opening ?? openMainWindow());
    return this.#main.loaded;
  }

  showPromptBox(): void {
    if (this.#box) return bringForward(this.#box.window);
    this.#box = this.#adopt(openWindow('?prompt', PROMPT_BOX));
    const { window, loaded } = this.#box;
    window.once('closed', () => (this.#box = undefined));
    window.removeMenu();
    loaded.catch((error: unknown) => this.showProblem(problemOf(error)));
  }

  run(command: Command): void {
    if (this.#main) void this.#main.page.$callEvent('runCommand', command);
    else void this.show();
  }

  /** Returns whether there was a window to show it in. */
  showProblem(problem: Problem): boolean {
    void this.#main?.page.$callEvent('showProblem', problem);
    return this.#main !== undefined;
  }

  #openMain(opening: OpeningWindow): Open {
    const open = this.#adopt(opening);
    const { window } = open;
    let isAllowed = false;
    window.on('close', (event) => {
      if (isAllowed || this.isQuitting) return;
      event.preventDefault();
      void this.#owner.mayClose(window).then((may) => (isAllowed = may) && !window.isDestroyed() && window.close());
    });
    window.once('closed', () => (this.#main = undefined));
    offerReloadOnCrash(window);
    return open;
  }

  #adopt(opening: OpeningWindow): Open {
    const { window } = opening;
    // The first window is made before the theme is known.
    window.setBackgroundColor(canvasColour());
    const takeArrival = (): Arrival | undefined => {
      const arrival = this.#arrival;
      this.#arrival = undefined;
      return arrival;
    };
    const page = connectPage(opening, (own) => createHandlers({ ...this.#owner, window, page: own, takeArrival }));
    window.webContents.on('context-menu', (_event, target) => showContextMenu(target));
    // A load that a reload or a closing cut short is no failure.
    const loaded = opening.loaded.catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_ABORTED' && !this.isQuitting && !window.isDestroyed()) throw error;
    });
    return { window, page, loaded };
  }
}
