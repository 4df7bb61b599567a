import { app, type BrowserWindow, dialog } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import { problemOf } from '../shared/problems.ts';
import { describeProblem } from '../shared/translate.ts';
import { text, translator } from './texts.ts';

/** For a failure with no page to show it on. */
export function showFatal(error: unknown): void {
  dialog.showErrorBox('Cadre', describeProblem(translator, problemOf(error)));
}

/** However Cadre is asked to quit, the engine first ends its processes and pages and records how runs ended. */
export function closeEngineOnQuit(engine: Engine): void {
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    closing ??= engine
      .close()
      .catch(showFatal)
      .finally(() => app.exit());
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
}

/** The agents live in this process, so they work on while the page is brought back. */
export function offerReloadOnCrash(window: BrowserWindow): void {
  async function offer(): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: text('native.crashed'),
      buttons: [text('native.reload'), text('menu.quit')],
    });
    if (response === 0) window.reload();
    else app.quit();
  }
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && !window.isDestroyed()) void offer();
  });
}
