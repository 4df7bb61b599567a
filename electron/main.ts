import { app, safeStorage } from 'electron';
import { createEngine } from '../agents/engine.ts';
import { keyFile } from '../agents/models/key-file.ts';
import { problemOf } from '../shared/problems.ts';
import { openBanner } from './banner.ts';
import { openCipher } from './cipher.ts';
import { KeyStore } from './keys.ts';
import { closeEngineOnQuit, showFatal } from './lifecycle.ts';
import { adoptLoginPath } from './login-path.ts';
import { installMenu } from './menu.ts';
import { loadPreferences } from './preferences.ts';
import { systemProxy } from './system-proxy.ts';
import type { Site } from './protocol.ts';
import { translator } from './texts.ts';
import type { TrayControls } from './tray/tray.ts';
import type { OpeningWindow } from './window.ts';
import { Windows } from './windows.ts';

/** What a launch tells the Cadre that is already running. */
export interface LaterLaunch {
  folder?: string;
  isHidden: boolean;
}

interface Launch {
  home: string;
  folder?: string;
  site: Site;
  /** Absent when Cadre starts in the tray alone. */
  first?: OpeningWindow;
  /** Hands over quitting, and later launches: those that have come, and all that follow. */
  onStarted: (onLaunch: (later: LaterLaunch) => void) => void;
}

export async function start({ home, folder: launchFolder, site, first, onStarted }: Launch): Promise<void> {
  const keys = new KeyStore(keyFile(home), () => openCipher(safeStorage, process.platform));
  const engine = createEngine({
    env: process.env,
    interactive: true,
    storedKey: (baseUrl) => keys.get(baseUrl),
    storeKey: (baseUrl, key) => keys.set(baseUrl, key),
    forgetKey: (baseUrl) => keys.forget(baseUrl),
    systemProxy,
    canKeepKeys: () => keys.canKeep(),
    openBanner,
  });

  closeEngineOnQuit(engine);
  site.readImage = (id) => engine.readImage(id);
  await loadPreferences(engine);

  let started: Promise<TrayControls> | undefined;
  // After the window, which it would otherwise hold up.
  const tray = (): Promise<TrayControls> =>
    (started ??= import('./tray/tray.ts').then(({ startTray }) => startTray(engine, windows)));
  const windows: Windows = new Windows({
    engine,
    keys,
    tray,
    mayClose: async (window) => (await tray()).mayClose(window),
  });
  const showFolder = (folder?: string, opening?: OpeningWindow): Promise<void> =>
    windows.show(folder ? { kind: 'folder', folder } : undefined, opening);
  const loaded = first && showFolder(launchFolder, first);

  const report = (error: unknown): void => {
    if (!windows.showProblem(problemOf(error)))
      void started?.then((controls) => controls.report(problemOf(error)), showFatal);
  };
  process.on('uncaughtException', report);
  process.on('unhandledRejection', report);
  const path = app.isPackaged ? adoptLoginPath(process.env) : undefined;

  const showMenu = (): void =>
    installMenu(
      (command) => windows.run(command),
      () => void tray().then((controls) => controls.quit()),
    );
  showMenu();
  translator.on('languageChanged', showMenu);

  app.on('before-quit', () => (windows.isQuitting = true));
  onStarted(({ folder, isHidden }) => void (isHidden || showFolder(folder)));
  // Whether Cadre stays is decided as the window closes.
  app.on('window-all-closed', () => {});
  app.on('activate', () => void windows.show());
  // Only `npm run dev` starts Cadre with a channel to its parent.
  if (!app.isPackaged) process.on('message', () => windows.main?.reload());

  // Tasks start at once, and their commands need the user's own PATH.
  await Promise.all([loaded, path]);
  if (windows.isQuitting) return;
  const controls = await tray();
  if (!loaded && !(await controls.waitForHost())) await showFolder(launchFolder);
}
