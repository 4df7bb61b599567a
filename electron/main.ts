import { join } from 'node:path';
import { app, Menu, safeStorage } from 'electron';
import { homeFolder } from '../agents/definitions/home.ts';
import { createEngine } from '../agents/engine.ts';
import { problemOf } from '../shared/problems.ts';
import { openBanner } from './banner.ts';
import { openCipher } from './cipher.ts';
import { createHandlers } from './handlers.ts';
import { connectPage } from './ipc.ts';
import { KeyStore } from './keys.ts';
import { launchFolderOf } from './launch-folder.ts';
import { closeEngineOnQuit, offerReloadOnCrash, showFatal } from './lifecycle.ts';
import { adoptLoginPath } from './login-path.ts';
import { installMenu, showContextMenu } from './menu.ts';
import { loadPreferences } from './preferences.ts';
import { APP_ORIGIN, registerScheme, serveApp } from './protocol.ts';
import { translator } from './texts.ts';
import { createWindow } from './window.ts';

const home = homeFolder(process.env);
const launchFolder = launchFolderOf(process.argv, process.cwd(), app.isPackaged);

async function start(): Promise<void> {
  registerScheme();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  const keys = new KeyStore(join(home, 'keys.json'), () => openCipher(safeStorage, process.platform));
  const engine = createEngine({
    env: process.env,
    interactive: true,
    storedKey: (baseUrl) => keys.get(baseUrl),
    openBanner: (stop) => openBanner(window, stop),
  });

  await app.whenReady();
  closeEngineOnQuit(engine);
  serveApp(engine);
  await loadPreferences(engine);

  const report = (error: unknown): void => void page.$callEvent('showProblem', problemOf(error));
  const window = createWindow(report);
  const page = connectPage(window.webContents, (page) => createHandlers({ engine, keys, window, page, launchFolder }));
  const loaded = window.loadURL(`${APP_ORIGIN}/index.html`);
  process.on('uncaughtException', report);
  process.on('unhandledRejection', report);
  offerReloadOnCrash(window);
  if (app.isPackaged) void adoptLoginPath(process.env);

  const showMenu = (): void => installMenu((command) => void page.$callEvent('runCommand', command));
  showMenu();
  translator.on('languageChanged', showMenu);
  window.webContents.on('context-menu', (_event, target) => showContextMenu(target));

  app.on('second-instance', (_event, _argv, _cwd, data) => {
    if (window.isDestroyed()) return;
    const { folder } = data as { folder?: string };
    if (folder) void page.$callEvent('openFolder', folder);
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  // Only `npm run dev` starts Cadre with a channel to its parent.
  if (!app.isPackaged) process.on('message', () => window.reload());

  // A load that a reload or a quit cut short is no failure.
  await loaded.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_ABORTED' && !window.isDestroyed()) throw error;
  });
}

// The lock is kept in `userData`, so there is one app for each Cadre home.
app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock({ folder: launchFolder })) {
  // Not awaited: Electron is never ready while this module is still being evaluated.
  start().catch((error: unknown) => {
    showFatal(error);
    app.exit(1);
  });
} else {
  app.quit();
}
