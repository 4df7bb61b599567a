import type { McpApi } from '../../shared/mcp.ts';
import type { KeySources } from '../models/endpoint.ts';
import type { Services } from '../orchestrator/run.ts';
import type { Desk } from './desk.ts';

/** Loads its code at first use. */
export function createMcpApi(services: Services & KeySources): McpApi {
  const at = async (workspace: string): Promise<Desk> => (await import('./desk.ts')).Desk.open(services, workspace);
  return {
    listServers: async (workspace) => (await at(workspace)).list(),
    startServer: async (workspace, name) => (await at(workspace)).start(name),
    stopServer: async (workspace, name) => (await at(workspace)).stop(name),
    signInToServer: async (workspace, name, open, signal) => (await at(workspace)).signIn(name, open, signal),
    signOutOfServer: async (workspace, name) => (await at(workspace)).signOut(name),
    grantServer: async (workspace, name) => (await at(workspace)).grant(name),
  };
}
