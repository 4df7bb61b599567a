import { refreshCatalog, refreshSettings, useApp } from './app.ts';
import { openChat, refreshRuns, useChat } from './chat.ts';
import { call } from './main-process.ts';
import { refreshRights } from './rights.ts';

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export async function openFolder(folder: string): Promise<void> {
  const workspace = await call('openWorkspace', folder);
  if (workspace !== useApp.getState().workspace) {
    useApp.setState({ workspace });
    useChat.setState({ runs: [] });
    openChat(undefined);
    document.title = `${folderName(workspace)} – Cadre`;
  }
  // What the first paint needs is asked for first.
  await Promise.all([refreshSettings(), refreshRuns(), refreshRecent()]).finally(() => {
    void refreshCatalog();
    void refreshRights();
  });
}

/** Shows a run as a chat, in whichever folder it worked. */
export async function openRun(folder: string, runId: string): Promise<void> {
  await openFolder(folder);
  openChat(runId);
  await refreshRuns();
}

export async function chooseFolder(): Promise<void> {
  const folder = await call('chooseFolder');
  if (folder) await openFolder(folder);
}

export async function refreshRecent(): Promise<void> {
  useApp.setState({ recent: await call('recentWorkspaces') });
}
