// The handshake with a server, and the replies that its own requests need.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  type ClientCapabilities,
  type ConfigurationParams,
  createMessageConnection,
  type InitializeResult,
  LSPErrorCodes,
  type MessageConnection,
  type RegistrationParams,
  type ResponseError,
} from 'vscode-languageserver-protocol/node';
import type { Site } from './launch.ts';

const MOST_TRIES = 20;
const RETRY_MS = 100;
const OVERTAKEN: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

const CAPABILITIES: ClientCapabilities = {
  // Between its stages of loading, rust-analyzer reports no progress, and answers as if the project were empty.
  experimental: { serverStatusNotification: true },
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    symbol: {},
    // Without the second, a server renames a Java class and is silent about its file.
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    hover: { contentFormat: ['markdown', 'plaintext'] },
    definition: {},
    references: {},
    rename: {},
  },
};

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** Servers differ in how they spell a drive. Something that is no file keeps its address. */
export const pathOf = (uri: string): string =>
  uri.startsWith('file:') ? fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : uri;

function settingFor(section: string | undefined, { kind, root }: Site): unknown {
  if (section === kind.name) return kind.options ?? null;
  if (section !== 'python') return kind.options?.[section ?? ''] ?? null;
  const pythonPath = ['.venv/bin/python', 'venv/bin/python', '.venv/Scripts/python.exe']
    .map((path) => join(root, path))
    .find(existsSync);
  return kind.options?.[section] ?? { pythonPath };
}

export interface Link {
  rpc: MessageConnection;
  /** Asks again where the server drops a request because its state changed meanwhile. */
  request: <Result>(method: string, params: object) => Promise<Result | null>;
  /** Whether diagnostics are asked for, rather than published. A server may say so only after the handshake. */
  pulls: () => boolean;
  /** Whether it has said that it has yet to load the project. */
  isLoading: () => boolean;
  /** Whether it is loading or indexing. */
  isBusy: () => boolean;
}

export function connect(
  child: ChildProcessWithoutNullStreams,
  site: Site,
  fail: (reason: string) => void,
): Link & { ready: Promise<void> } {
  const rpc = createMessageConnection(child.stdout, child.stdin);
  const workspaceFolders = [{ uri: uriOf(site.root), name: basename(site.root) }];
  const working = new Set<string | number>();
  let pulls = false;
  let isLoading = ['rust-analyzer', 'jdtls'].includes(site.kind.name);

  rpc.onRequest((method, params) => {
    if (method === 'workspace/configuration')
      return (params as ConfigurationParams).items.map(({ section }) => settingFor(section, site));
    if (method === 'workspace/workspaceFolders') return workspaceFolders;
    // Only an agent's own call, through the harness, changes a file.
    if (method === 'workspace/applyEdit') return { applied: false };
    if (method === 'window/showDocument') return { success: false };
    if (method === 'client/registerCapability')
      pulls ||= (params as RegistrationParams).registrations.some((each) => each.method === 'textDocument/diagnostic');
    return null;
  });
  rpc.onUnhandledProgress(({ token, value }) => (value?.kind === 'end' ? working.delete(token) : working.add(token)));
  rpc.onNotification('experimental/serverStatus', ({ quiescent }: { quiescent: boolean }) => {
    isLoading = !quiescent;
  });
  rpc.onNotification('language/status', ({ type, message }: { type: string; message: string }) => {
    // jdtls would go on, and find nothing.
    if (type === 'Error') fail(message);
    isLoading &&= type !== 'ServiceReady';
  });
  rpc.listen();

  async function request<Result>(method: string, params: object): Promise<Result | null> {
    for (let tries = 1; ; tries++) {
      try {
        return await rpc.sendRequest<Result | null>(method, params);
      } catch (error) {
        if (tries === MOST_TRIES || !OVERTAKEN.includes((error as ResponseError).code)) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  async function shakeHands(): Promise<void> {
    const { capabilities } = await rpc.sendRequest<InitializeResult>('initialize', {
      // In its sandbox a server cannot see Cadre's process, and would take it for dead.
      processId: null,
      clientInfo: { name: 'Cadre' },
      rootUri: uriOf(site.root),
      workspaceFolders,
      capabilities: CAPABILITIES,
      initializationOptions: site.kind.options,
    });
    pulls ||= capabilities.diagnosticProvider !== undefined;
    await rpc.sendNotification('initialized', {});
  }
  return {
    rpc,
    request,
    pulls: () => pulls,
    isLoading: () => isLoading,
    isBusy: () => isLoading || working.size > 0,
    ready: shakeHands(),
  };
}
