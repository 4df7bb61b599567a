// Whether closing the window, or quitting, would cost the user anything, and what is asked if so.
import { app, type BrowserWindow, dialog } from 'electron';
import type { TaskBoard } from '../../shared/tasks/api.ts';
import { say, text, translator } from '../texts.ts';
import { clipped } from './words.ts';

const MOST_NAMED = 5;

const ownWork = ({ busy }: TaskBoard): string[] =>
  busy.filter(({ isOwn }) => isOwn).map(({ title }) => clipped(title, 60));

const hasTriggers = ({ tasks }: TaskBoard): boolean =>
  tasks.some(
    ({ enabled, blockedBy, active, queued, spec }) =>
      active ?? queued ?? (enabled && !blockedBy && !['manual', 'continuous'].includes(spec.trigger.kind)),
  );

/** Resolves to whether the user chose to quit. The other button is the default, and also what Escape does. */
async function confirmQuit(message: string, detail: string, other: string, parent?: BrowserWindow): Promise<boolean> {
  const options = {
    type: 'question' as const,
    title: 'Cadre',
    message,
    detail,
    buttons: [text('menu.quit'), other],
    defaultId: 1,
    cancelId: 1,
  };
  const { response } = await (parent ? dialog.showMessageBox(parent, options) : dialog.showMessageBox(options));
  return response === 0;
}

export async function askToQuit(board: TaskBoard, parent?: BrowserWindow): Promise<void> {
  const names = ownWork(board).slice(0, MOST_NAMED);
  const detail = [...names, '', say('leave.resumes')].join('\n');
  if (names.length === 0 || (await confirmQuit(say('leave.atWork'), detail, translator.t('common.cancel'), parent)))
    app.quit();
}

/** With no tray, a closed window could not be brought back. So Cadre either quits, or keeps it minimised. */
export async function closeWithoutTray(board: TaskBoard, window: BrowserWindow): Promise<void> {
  const isNeeded = ownWork(board).length > 0 || hasTriggers(board);
  if (!isNeeded || (await confirmQuit(say('leave.noTray'), say('leave.noTrayLead'), say('leave.minimise'), window)))
    app.quit();
  else window.minimize();
}
