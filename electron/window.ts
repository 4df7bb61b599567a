import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  nativeTheme,
  screen,
  type Session,
  shell,
} from 'electron';
import { distPath, resourcePath } from '../agents/paths.ts';
import { vetLink } from '../shared/links.ts';

/** A window of the app, hidden until it has painted, with everything that the page does not need turned off. */
export function createWindow(report: (error: unknown) => void, shape?: BrowserWindowConstructorOptions): BrowserWindow {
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
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191d' : '#ffffff',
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
    if (link) shell.openExternal(link).catch(report);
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
