import type { Workspace } from '../definitions/settings.ts';
import type { Services } from '../orchestrator/run.ts';
import { loadServers, type Server, type Servers } from './config.ts';
import type { Session } from './session.ts';

const keyOf = ({ workspace, name }: Server): string => `${workspace}\0${name}`;
const isSame = (a: Server, b: Server): boolean => a.file === b.file && a.name === b.name && a.written === b.written;

/** One session for each server and workspace, which all agents share until Cadre ends. */
export class Pool implements AsyncDisposable {
  readonly #sessions = new Map<string, Session>();

  peek(server: Server): Session | undefined {
    const session = this.#sessions.get(keyOf(server));
    return session && isSame(session.server, server) ? session : undefined;
  }

  /** One whose entry has changed is replaced. */
  async get(server: Server): Promise<Session> {
    const { Session } = await import('./session.ts');
    const known = this.peek(server);
    if (known) return known;
    const session = new Session(server);
    const outdated = this.#sessions.get(keyOf(server));
    this.#sessions.set(keyOf(server), session);
    await outdated?.stop();
    return session;
  }

  async stop(which: (server: Server) => boolean): Promise<void> {
    await Promise.all([...this.#sessions.values()].filter(({ server }) => which(server)).map((each) => each.stop()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop(() => true);
  }
}

/** Reads the files anew, and ends the servers that they no longer list as they were started. */
export async function refreshServers(services: Services, workspace: Workspace): Promise<Servers> {
  const servers = await loadServers(services, workspace);
  const isGone = (server: Server): boolean =>
    server.workspace === workspace.path && !servers.current().some((each) => isSame(each, server));
  // A broken file is probably being edited.
  if (servers.problems.length === 0) void services.resources.peek(Pool)?.stop(isGone);
  return servers;
}
