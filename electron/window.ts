import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  type IpcMainEvent,
  nativeTheme,
  screen,
  type Session,
  shell,
} from 'electron';
import { distPath, resourcePath } from '../agents/paths.ts';
import { vetLink } from '../shared/links.ts';
import { CHANNEL } from './channel.ts';
import { APP_ORIGIN } from './protocol.ts';
import { savedState, saveState } from './window-state.ts';

/** A window whose page is loading, and may already be calling. */
export interface OpeningWindow {
  window: BrowserWindow;
  loaded: Promise<void>;
  /** Hands over the messages of its own page: those that have come, and all that follow. */
  listen: (receive: (message: unknown) => void) => void;
}

export const canvasColour = (): string => (nativeTheme.shouldUseDarkColors ? '#18191d' : '#ffffff');

export function openWindow(query: string, shape?: BrowserWindowConstructorOptions): OpeningWindow {
  const window = createWindow(shape);
  const contents = window.webContents;
  const backlog: unknown[] = [];
  let deliver = (message: unknown): void => void backlog.push(message);
  const isOwnPage = ({ senderFrame }: IpcMainEvent): boolean =>
    senderFrame === contents.mainFrame && senderFrame.origin === APP_ORIGIN;
  contents.ipc.on(CHANNEL, (event, message) => isOwnPage(event) && deliver(message));
  const loaded = window.loadURL(`${APP_ORIGIN}/index.html${query}`);
  // Whoever takes the window over hears of a failure.
  loaded.catch(() => {});
  return {
    window,
    loaded,
    listen(receive) {
      deliver = receive;
      for (const message of backlog.splice(0)) queueMicrotask(() => receive(message));
    },
  };
}

export function openMainWindow({ isFirst = false } = {}): OpeningWindow {
  const { bounds, isMaximized, theme } = savedState();
  if (isFirst && (theme === 'dark' || theme === 'light')) nativeTheme.themeSource = theme;
  const opening = openWindow('', bounds);
  const { window } = opening;
  // Not before, since maximizing shows it.
  if (isMaximized) window.once('ready-to-show', () => window.maximize());
  window.on('close', () => saveState(window));
  return opening;
}

/** A window of the app, hidden until it has painted, with everything that the page does not need turned off. */
function createWindow(shape?: BrowserWindowConstructorOptions): BrowserWindow {
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    width: Math.min(1360, room.width),
    height: Math.min(860, room.height),
    minWidth: 900,
    minHeight: 600,
    show: false,
    title: 'Cadre',
    icon: resourcePath('icons', 'icon.png'),
    autoHideMenuBar: true,
    backgroundColor: canvasColour(),
    ...shape,
    webPreferences: {
      preload: distPath('preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      spellcheck: false,
    },
  });
  window.once('ready-to-show', () => window.show());

  const contents = window.webContents;
  restrict(contents.session);
  contents.on('will-frame-navigate', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    const link = vetLink(url);
    // A failure is reported like any other that nobody catches.
    if (link) void shell.openExternal(link);
    return { action: 'deny' };
  });
  return window;
}

function restrict(session: Session): void {
  const isNeeded = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.setPermissionRequestHandler((_contents, permission, decide) => decide(isNeeded(permission)));
  session.setPermissionCheckHandler((_contents, permission) => isNeeded(permission));
  session.on('will-download', (event) => event.preventDefault());
  // Chromium would otherwise fetch a dictionary from Google, even with spell checking off.
  session.setSpellCheckerLanguages([]);
}
