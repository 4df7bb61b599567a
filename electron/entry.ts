// Opens the window first, so that its page loads while the engine does. What this imports must stay small.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { homeFolder } from '../agents/definitions/home.ts';
import { launchFolderOf } from './launch-folder.ts';
import { registerScheme, serveApp } from './protocol.ts';
import { isLoginLaunch } from './tray/login-item.ts';
import { openMainWindow } from './window.ts';

// Lest a page that never asks for its script keep Cadre from starting.
const LONGEST_WAIT_MS = 1000;
const SETTLED_MS = 5000;

const home = homeFolder(process.env);
const folder = launchFolderOf(process.argv, process.cwd(), app.isPackaged);

async function launch(): Promise<void> {
  registerScheme();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  // Until the engine takes quitting over, there is nothing to close or to ask.
  const leave = (): void => app.exit();
  app.on('before-quit', leave);
  await app.whenReady();
  const site = serveApp();
  const first = isLoginLaunch() ? undefined : openMainWindow();
  // This process serves the page, which it cannot do while it loads the engine.
  if (first) await Promise.race([site.scriptServed, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);

  enableCompileCache();
  // Electron does not leave by Node's own way out, where the cache would be written.
  setTimeout(flushCompileCache, SETTLED_MS).unref();
  await (
    await import('./main.ts')
  ).start({ home, folder, site, first, onStarted: () => app.off('before-quit', leave) });
}

// The lock is kept in `userData`, so there is one app for each Cadre home.
app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock({ folder })) {
  // Not awaited: Electron is never ready while this module is still being evaluated.
  launch().catch(async (error: unknown) => {
    await import('./lifecycle.ts').then(
      ({ showFatal }) => showFatal(error),
      () => dialog.showErrorBox('Cadre', String(error)),
    );
    app.exit(1);
  });
} else {
  app.quit();
}
