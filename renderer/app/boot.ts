import type { Arrival } from '../../shared/window-api.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import { refreshCatalog, refreshSettings, showScreen, useApp } from '../state/app.ts';
import { advanceRun, loadRun, refreshRuns, useChat } from '../state/chat.ts';
import { refreshDocuments } from '../state/documents.ts';
import { call, listen } from '../state/main-process.ts';
import { notify } from '../state/notices.ts';
import { takePageNews } from '../state/pages.ts';
import { followChanges } from '../state/review.ts';
import { refreshRights } from '../state/rights.ts';
import { refreshTasks, showTasks } from '../state/tasks.ts';
import { openFolder, openRun, refreshRecent } from '../state/workspace.ts';
import { handleKey, runCommand } from './commands.ts';
import { takeDrop } from './drops.ts';

const report = (error: unknown): void => notify(problemOf(error));

/** Connects the page to the main process and loads what the first screen needs. Never rejects. */
export async function boot(): Promise<void> {
  addEventListener('unhandledrejection', (event) => {
    // A problem is an expected answer, and the notice handles it. Anything else also belongs in the console.
    if (event.reason instanceof ProblemError) event.preventDefault();
    report(event.reason);
  });
  // A ResizeObserver's harmless loop warning comes with no `error`.
  addEventListener('error', ({ error }) => error && report(error));
  addEventListener('keydown', handleKey, { capture: true });
  addEventListener('dragover', takeDrop);
  addEventListener('drop', takeDrop);
  followChanges();
  listen({
    runLoaded: (runId, events) => loadRun(runId, JSON.parse(events)),
    runAdvanced: advanceRun,
    runsChanged: () => void refreshRuns(),
    definitionsChanged: () => void Promise.all([refreshDocuments(), refreshCatalog(), refreshRights()]),
    pageChanged: takePageNews,
    runCommand,
    arrived: () => void call('takeArrival').then(goTo),
    tasksChanged: () => void refreshTasks(),
    showProblem: notify,
  });

  await openFirstFolder().catch(report);
  if (!useApp.getState().model) await refreshSettings().catch(report);
  const { model, preferences, screen } = useApp.getState();
  // The set-up screen could not save to a broken settings file.
  if (model?.problem && !preferences.problem && screen === 'chat' && !useChat.getState().runId) showScreen('setup');
  void refreshTasks();
  addEventListener('focus', () => void catchUp());
}

async function openFirstFolder(): Promise<void> {
  const [arrival] = await Promise.all([call('takeArrival'), refreshRecent()]);
  const [latest] = useApp.getState().recent;
  if (latest && !(arrival && 'folder' in arrival)) await openFolder(latest);
  await goTo(arrival);
}

async function goTo(arrival: Arrival | undefined): Promise<void> {
  if (arrival?.kind === 'folder') await openFolder(arrival.folder);
  else if (arrival?.kind === 'run') await openRun(arrival.folder, arrival.runId);
  else if (arrival) showTasks(arrival);
}

/** Files are edited in other programs, and the command line works on the same chats. Neither sends an event. */
async function catchUp(): Promise<void> {
  await Promise.all([refreshSettings(), refreshCatalog(), refreshRights(), refreshRuns(), refreshDocuments()]);
  const { runId } = useChat.getState();
  if (runId) await call('watchRun', runId);
}
