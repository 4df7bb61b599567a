import { type BrowserWindow, shell } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import type { MCP_CALLS } from '../shared/mcp.ts';
import { type SEARCH_CALLS, searchKeyName } from '../shared/search.ts';
import type { Handlers } from './ipc.ts';
import type { KeyStore } from './keys.ts';

/** MCP servers and the search service. */
export function outsideHandlers({
  engine,
  keys,
  window,
}: {
  engine: Engine;
  keys: KeyStore;
  window: BrowserWindow;
}): Pick<Handlers, keyof typeof MCP_CALLS | keyof typeof SEARCH_CALLS> {
  let signingIn: AbortController | undefined;
  window.once('closed', () => signingIn?.abort());
  return {
    listServers: (workspace) => engine.listServers(workspace),
    startServer: (workspace, name) => engine.startServer(workspace, name),
    stopServer: (workspace, name) => engine.stopServer(workspace, name),
    signInToServer(workspace, name) {
      signingIn?.abort();
      signingIn = new AbortController();
      return engine.signInToServer(workspace, name, (url) => shell.openExternal(url), signingIn.signal);
    },
    cancelServerSignIn: () => signingIn?.abort(),
    signOutOfServer: (workspace, name) => engine.signOutOfServer(workspace, name),

    searchStatus: () => engine.searchStatus(),
    async connectSearch(trial) {
      await engine.testSearch(trial);
      if (trial.key?.trim()) await keys.set(searchKeyName(trial), trial.key.trim());
      await engine.updateSettings({ search: { service: trial.service, url: trial.url?.trim() || undefined } });
    },
    async disconnectSearch() {
      const { service, url } = (await engine.readSettings()).search;
      await engine.updateSettings({ search: { service: undefined, url: undefined } });
      const name = service && searchKeyName({ service, url });
      if (name && (await keys.get(name))) await keys.set(name, '');
    },
  };
}
