import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ServerList, ServerStatus } from '../../shared/mcp.ts';
import { ProblemError } from '../../shared/problems.ts';
import { MCP_FILE, workspaceFolder } from '../definitions/home.ts';
import { loadSettings } from '../definitions/settings.ts';
import { type KeySources, resolveEndpoint } from '../models/endpoint.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { usableSearch } from '../web/search-setup.ts';
import { type Server, type Servers, targetOf } from './config.ts';
import { expandedConfig } from './expand.ts';
import { splitName } from './names.ts';
import { Pool, refreshServers } from './pool.ts';
import { credentialsFile } from './tokens.ts';

function credentialsOf(server: Server): string | undefined {
  try {
    const config = expandedConfig(server);
    return 'url' in config ? credentialsFile(server.host.home, config.url) : undefined;
  } catch {
    // Starting it says what is wrong.
    return undefined;
  }
}

/** The user's own dealings with one workspace's servers. */
export class Desk {
  readonly #services: Services & KeySources;
  readonly #servers: Servers;
  readonly #pool: Pool;

  static async open(services: Services & KeySources, folder: string): Promise<Desk> {
    return new Desk(services, await refreshServers(services, workspaceAt(services, workspaceFolder(folder))));
  }

  private constructor(services: Services & KeySources, servers: Servers) {
    this.#services = services;
    this.#servers = servers;
    this.#pool = services.resources.get(Pool);
  }

  list(): ServerList {
    const current = this.#servers.current();
    const servers = [...new Set([...current, ...this.#servers.ofWorkspace])].map((server): ServerStatus => {
      const { name, file, isOff, problem } = server;
      const listed = { name, file, target: targetOf(server) };
      if (isOff) return { ...listed, state: 'off' };
      if (problem) return { ...listed, state: 'failed', problem };
      if (!current.includes(server)) return { ...listed, state: 'untrusted' };
      const session = this.#pool.peek(server);
      const tools = session?.tools?.map((tool) => tool.name);
      return {
        ...listed,
        state: 'idle',
        ...session?.status,
        tools,
        isSignedIn: existsSync(credentialsOf(server) ?? ''),
      };
    });
    return { servers, problems: this.#servers.problems, homeFile: join(this.#services.home, MCP_FILE) };
  }

  /** The user's own start needs no approval. */
  async start(name: string): Promise<void> {
    await this.#hideKeys();
    const session = await this.#pool.get(this.#named(name));
    await session.stop();
    await session.list({ signal: new AbortController().signal, authorize: async () => {} });
  }

  async stop(name: string): Promise<void> {
    await this.#pool.peek(this.#named(name))?.stop();
  }

  async signIn(name: string, open: (url: string) => unknown, signal?: AbortSignal): Promise<void> {
    await this.#hideKeys();
    const { signIn } = await import('./sign-in.ts');
    await signIn(this.#named(name), open, signal);
    if (!signal?.aborted) await this.start(name);
  }

  async signOut(name: string): Promise<void> {
    const file = credentialsOf(this.#named(name));
    if (file) rmSync(file, { force: true });
    await this.stop(name);
  }

  grant(whole: string): void {
    const { server = this.#named(whole.replace(/\/.*/s, '')), tool } = splitName(whole, this.#servers.current()) ?? {};
    const access = { kind: 'mcp', server: server.name, tool: tool && tool !== '*' ? tool : undefined } as const;
    this.#services.store.rights.grant(server.workspace, access);
  }

  #named(name: string): Server {
    const current = this.#servers.current();
    const server = current.find((each) => each.name === name);
    if (server?.isOff) throw new ProblemError('mcpOff', { name, file: server.file });
    if (server) return server;
    if (this.#servers.ofWorkspace.some((each) => each.name === name)) throw new ProblemError('mcpUntrusted', { name });
    throw new ProblemError('mcpMissing', { name, names: current.map((each) => each.name).join(', ') || '-' });
  }

  /** As a turn does, so that no variable that holds a copy of a stored key reaches a server. */
  async #hideKeys(): Promise<void> {
    const services = this.#services;
    const settings = await loadSettings(services.env, services.home);
    services.secrets.add((await resolveEndpoint(services, settings).catch(() => undefined))?.key);
    await usableSearch(services, settings);
  }
}
