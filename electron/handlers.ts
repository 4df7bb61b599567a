import { dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import type { Arrival } from '../shared/window-api.ts';
import { MODEL_CALLS } from '../shared/models.ts';
import { proofFileName } from '../shared/proof.ts';
import { applyInOrder } from '../shared/proposals.ts';
import { editorHandlers } from './editor-handlers.ts';
import { engineCalls } from './engine-calls.ts';
import type { Handlers, Page } from './ipc.ts';
import type { KeyStore } from './keys.ts';
import { memoryHandlers } from './memory-handlers.ts';
import { outsideHandlers } from './outside-handlers.ts';
import { createPageFeed } from './page-feed.ts';
import { loadPreferences, savePreferences } from './preferences.ts';
import { profileHandlers } from './profile-handlers.ts';
import { RunFeed } from './run-feed.ts';
import { runHandlers } from './run-handlers.ts';
import { taskHandlers } from './task-handlers.ts';
import { teamHandlers } from './team-handlers.ts';
import { text } from './texts.ts';
import type { TrayControls } from './tray/tray.ts';

export interface Host {
  engine: Engine;
  keys: KeyStore;
  window: BrowserWindow;
  page: Page;
  tray: () => Promise<TrayControls>;
  takeArrival: () => Arrival | undefined;
}

/** What each of the window's calls does. */
export function createHandlers({ engine, keys, window, page, tray, takeArrival }: Host): Handlers {
  const feed = new RunFeed(engine, {
    runLoaded: (runId, events) => void page.$callEvent('runLoaded', runId, events),
    runAdvanced: (runId, events) => void page.$callEvent('runAdvanced', runId, events),
    runsChanged: () => void page.$callEvent('runsChanged'),
  });
  const watchPage = createPageFeed(engine, (agentId, news) => void page.$callEvent('pageChanged', agentId, news));
  // A window that is loaded again shows no page.
  window.webContents.on('did-navigate', () => watchPage());
  let stopWatching: (() => void) | undefined;
  let signedIn = Promise.withResolvers<void>();
  const stopWatchingTasks = engine.watchTasks(() => void page.$callEvent('tasksChanged'));
  // The engine outlives the window.
  window.once('closed', () => {
    for (const stop of [feed.close, watchPage, stopWatching, stopWatchingTasks]) stop?.();
    signedIn.resolve();
  });

  return {
    ...engineCalls(engine, MODEL_CALLS),
    ...taskHandlers(engine),
    ...memoryHandlers(engine),
    ...teamHandlers(engine),
    ...outsideHandlers({ engine, keys, window }),
    ...runHandlers(engine),
    ...editorHandlers(engine),
    ...profileHandlers(engine),
    takeArrival,
    readTray: async () => (await tray()).status(),
    setStartAtLogin: async (wanted) => (await tray()).setStartAtLogin(wanted),
    async chooseFolder() {
      const [latest] = engine.recentWorkspaces();
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: text('native.chooseFolder'),
        defaultPath: latest ? dirname(latest) : app.getPath('home'),
        properties: ['openDirectory', 'createDirectory'],
      });
      return filePaths[0];
    },
    async chooseModelFile() {
      const filters = [{ name: 'GGUF', extensions: ['gguf'] }];
      return (await dialog.showOpenDialog(window, { filters, properties: ['openFile'] })).filePaths[0];
    },
    openWorkspace(folder) {
      const workspace = engine.openWorkspace(folder);
      stopWatching?.();
      stopWatching = engine.watchDocuments(workspace, () => void page.$callEvent('definitionsChanged'));
      return workspace;
    },
    recentWorkspaces: () => engine.recentWorkspaces(),
    findFiles: (workspace, query) => engine.findFiles(workspace, query),
    listGuides: (workspace, nested) => engine.listGuides(workspace, nested),
    measureContext: (workspace, runId) => engine.measureContext(workspace, runId),
    contextWindow: (workspace, model) => engine.contextWindow(workspace, model),
    listAgents: (workspace) => engine.listAgents(workspace),

    readPreferences: (workspace) => loadPreferences(engine, workspace),
    savePreferences: (patch) => savePreferences(engine, patch),
    canKeepKeys: () => keys.canKeep(),

    sandboxProblem: () => engine.sandboxProblem(),
    examine: (subject, workspace) => engine.examine(subject, workspace),
    languageServers: (workspace) => engine.languageServers(workspace),
    readTrust: (workspace) => engine.readTrust(workspace),
    setTrust: (workspace, trusted) => engine.setTrust(workspace, trusted),
    listGrants: (workspace) => engine.listGrants(workspace),
    revokeGrant: (workspace, id) => engine.revokeGrant(workspace, id),

    browserStatus: () => engine.browserStatus(),
    listLogins: () => engine.listLogins(),
    async signIn(name, address) {
      signedIn = Promise.withResolvers();
      await engine.signIn(name, address, signedIn.promise);
    },
    finishSignIn: () => signedIn.resolve(),
    removeLogin: (name) => engine.removeLogin(name),
    saveCheck: (runId, name) => engine.saveCheck(runId, name),

    listChats: (workspace, shown) => engine.listChats(workspace, shown),
    watchRun: (runId) => feed.watch(runId),
    renameRun: (runId, title) => engine.renameRun(runId, title),
    deleteRun: (runId) => engine.deleteRun(runId),
    start: async (workspace, draft, choices) => (await engine.start(workspace, draft, choices)).runId,
    async send(runId, draft, choices) {
      await engine.send(runId, draft, choices);
    },
    async resume(runId, choices) {
      await engine.resume(runId, choices);
    },
    steer: (runId, agentId, draft) => engine.steer(runId, agentId, draft),
    stop: (runId, agentId) => engine.stop(runId, agentId),
    stopProcess: (runId, processId) => engine.stopProcess(runId, processId),
    answer: (runId, requestId, answer) => engine.answer(runId, requestId, answer),
    forwardPort: (runId, port) => engine.forwardPort(runId, port),
    setAutonomy: (runId, autonomy) => engine.setAutonomy(runId, autonomy),
    async applyProposals(runId, proposals) {
      await applyInOrder(engine, runId, proposals);
    },

    watchPage,
    holdPage: (runId, agentId, held) => engine.holdPage(runId, agentId, held),
    sendToPage: (runId, agentId, input) => engine.sendToPage(runId, agentId, input),
    readProof: (runId) => engine.readProof(runId),
    async exportProof(runId, language) {
      const { filePath } = await dialog.showSaveDialog(window, {
        title: text('native.saveProof'),
        defaultPath: join(app.getPath('downloads'), proofFileName(runId)),
        filters: [{ name: 'HTML', extensions: ['html'] }],
      });
      if (filePath) await engine.exportProof(runId, filePath, language);
      return filePath || undefined;
    },

    listTurns: (runId) => engine.listTurns(runId),
    listChanges: (runId, scope) => engine.listChanges(runId, scope),
    readChange: (runId, path, scope) => engine.readChange(runId, path, scope),
    previewUndo: (runId, target) => engine.previewUndo(runId, target),
    previewUndoFile: (runId, target, path) => engine.previewUndoFile(runId, target, path),
    async undo(runId, target, choice) {
      try {
        return await engine.undo(runId, target, choice);
      } finally {
        // Turns may have left the conversation or come back, which no later event can tell a fold.
        feed.reload(runId);
      }
    },
  };
}
