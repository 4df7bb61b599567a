// Opens the window first, so that its page loads while the engine does. What this imports must stay small.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { homeFolder } from '../agents/definitions/home.ts';
import { launchFolderOf } from './launch-folder.ts';
import type { LaterLaunch } from './main.ts';
import { registerScheme, serveApp } from './protocol.ts';
import { HIDDEN, isLoginLaunch } from './tray/login-item.ts';
import { openMainWindow } from './window.ts';

// Lest a page that never asks for its script keep Cadre from starting.
const LONGEST_WAIT_MS = 1000;
const SETTLED_MS = 5000;

const home = homeFolder(process.env);
const folder = launchFolderOf(process.argv, process.cwd(), app.isPackaged);

let hasLeft = false;
function leave(): void {
  hasLeft = true;
  app.exit();
}

async function launch(): Promise<void> {
  registerScheme();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  // Until the engine takes quitting over, there is nothing to close or to ask.
  app.on('before-quit', leave);
  const waiting: unknown[] = [];
  let hear = (data: unknown): void => void waiting.push(data);
  app.on('second-instance', (_event, _argv, _cwd, data) => hear(data));
  await app.whenReady();
  const site = serveApp();
  const first = isLoginLaunch() ? undefined : openMainWindow({ isFirst: true });
  // This process serves the page, which it cannot do while it loads the engine.
  if (first) await Promise.race([site.scriptServed, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);

  enableCompileCache();
  // Electron does not leave by Node's own way out, where the cache would be written.
  setTimeout(flushCompileCache, SETTLED_MS).unref();
  const { start } = await import('./main.ts');
  await start({
    home,
    folder,
    site,
    first,
    onStarted(onLaunch) {
      app.off('before-quit', leave);
      hear = (data) => onLaunch(data as LaterLaunch);
      waiting.forEach(hear);
    },
  });
}

// The lock is kept in `userData`, so there is one app for each Cadre home.
app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock({ folder, isHidden: process.argv.includes(HIDDEN) } satisfies LaterLaunch)) {
  // Not awaited: Electron is never ready while this module is still being evaluated.
  launch().catch(async (error: unknown) => {
    // The launch goes on for a moment after its window has been closed.
    if (hasLeft) return;
    await import('./lifecycle.ts').then(
      ({ showFatal }) => showFatal(error),
      () => dialog.showErrorBox('Cadre', String(error)),
    );
    app.exit(1);
  });
} else {
  app.quit();
}
