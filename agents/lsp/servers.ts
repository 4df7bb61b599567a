import type { ServerStatus } from '../../shared/language-servers.ts';
import { isInside } from '../files/real-path.ts';
import { type Caller, type ToolContext, ToolError } from '../harness/tool.ts';
import type { ServerKind } from './catalog.ts';
import type { Server, Session } from './server.ts';
import { findProgram, rootOf, survey } from './survey.ts';

const MOST_SERVERS = 8;
const MOST_CRASHES = 3;
const CRASHES_FORGOTTEN_MS = 5 * 60_000;
// Starting one takes the main thread's time, so it waits until the model has its request.
const WARM_AFTER_MS = 150;

export type Surroundings = Pick<Caller, 'settings' | 'env' | 'home' | 'workspace' | 'project'>;

/** With no `authorize`, nobody is asked. */
type User = Surroundings & Pick<Caller, 'isAllowed'> & Partial<Pick<ToolContext, 'authorize'>>;

interface Resident {
  server: Server;
  idle: NodeJS.Timeout;
}

const keyOf = (kind: ServerKind, root: string): string => `${kind.name}\0${root}`;

/** The language servers of this process, one for each language and project, which all agents share. */
export class Servers implements AsyncDisposable {
  /** When a command last ended. What it changed takes a moment to be heard of. */
  commandAt = -Infinity;
  /** Least recently used first. */
  readonly #running = new Map<string, Resident>();
  readonly #crashes = new Map<string, { at: number; reason: string }[]>();
  #closed = false;

  running(kind: ServerKind, root: string): Server | undefined {
    return this.#running.get(keyOf(kind, root))?.server;
  }

  /** Starts it if need be. */
  async get(
    { settings, env, home, workspace, project, isAllowed, authorize }: User,
    kind: ServerKind,
    root: string,
  ): Promise<Server> {
    const key = keyOf(kind, root);
    if (!this.#running.has(key)) {
      const found = findProgram(kind, root, env);
      if (!found) throw new ToolError(`No language server for ${kind.language} is installed.`, 'Use grep.');
      const [{ Server }, { termsFor }] = await Promise.all([import('./server.ts'), import('./launch.ts')]);
      const around = { settings, env, home, workspace, project };
      const { program, waits } = await termsFor(around, kind, found);
      if (waits === 'needsTrust')
        throw new ToolError(
          `With no sandbox, ${kind.name} waits until the user trusts this folder.`,
          'Use grep.',
          'refused',
        );
      const failure = this.#failureOf(key);
      if (failure !== undefined) throw new ToolError(`${kind.name} keeps failing: ${failure}`, 'Use grep.');
      const start = { kind: 'command', command: program.command.join(' '), server: kind.name } as const;
      if (waits && authorize) await authorize(start);
      else if (waits && !isAllowed(start)) throw new Error(`${kind.name} waits for the user's approval.`);
      if (this.#closed) throw new Error('Cadre is closing.');
      if (!this.#running.has(key)) this.#admit(key, new Server({ ...around, kind, root, program }));
    }
    const resident = this.#running.get(key) as Resident;
    this.#running.delete(key);
    this.#running.set(key, resident);
    resident.idle.refresh();
    return resident.server;
  }

  async use<T>(around: User, kind: ServerKind, root: string, work: (session: Session) => Promise<T>): Promise<T> {
    return (await this.get(around, kind, root)).use(this.commandAt, work);
  }

  async statuses(around: Surroundings): Promise<ServerStatus[]> {
    const { termsFor } = await import('./launch.ts');
    const all = survey(around.workspace, around.settings.lsp).map(
      async ({ kind, file, isProject }): Promise<ServerStatus> => {
        const { root } = rootOf(kind, file, around.workspace);
        const known = { name: kind.name, language: kind.language, isProject };
        const found = findProgram(kind, root, around.env);
        if (!found) return { ...known, state: 'missing', detail: kind.install };
        const server = this.running(kind, root);
        const crash = this.#crashes.get(keyOf(kind, root))?.at(-1);
        if (crash && !server) return { ...known, state: 'failed', detail: crash.reason };
        const { program, waits = 'idle' } = await termsFor(around, kind, found);
        return {
          ...known,
          state: server ? (server.isWarm ? 'running' : 'starting') : waits,
          detail: program.command[0] ?? '',
        };
      },
    );
    return Promise.all(all);
  }

  async stopWithin(folder: string): Promise<void> {
    const inside = [...this.#running].filter(([, { server }]) => isInside(folder, server.site.root));
    await Promise.all(inside.map(([key]) => this.#stop(key)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#running.keys()].map((key) => this.#stop(key)));
  }

  #failureOf(key: string): string | undefined {
    const recent = this.#crashes.get(key)?.filter(({ at }) => at > performance.now() - CRASHES_FORGOTTEN_MS) ?? [];
    return recent.length >= MOST_CRASHES ? recent.at(-1)?.reason : undefined;
  }

  #admit(key: string, server: Server): void {
    const [oldest] = [...this.#running].filter(([, each]) => each.server.isIdle);
    if (oldest && this.#running.size >= MOST_SERVERS) void this.#stop(oldest[0]);
    const idle = setTimeout(
      () => (server.isIdle ? void this.#stop(key) : idle.refresh()),
      server.site.settings.lsp.idleMinutes * 60_000,
    );
    this.#running.set(key, { server, idle: idle.unref() });
    void server.ended.then((reason) => {
      clearTimeout(idle);
      if (this.running(server.site.kind, server.site.root) !== server) return;
      this.#running.delete(key);
      if (!server.isOutdated)
        this.#crashes.set(
          key,
          [...(this.#crashes.get(key) ?? []), { at: performance.now(), reason }].slice(-MOST_CRASHES),
        );
    });
  }

  async #stop(key: string): Promise<void> {
    const resident = this.#running.get(key);
    this.#running.delete(key);
    this.#crashes.delete(key);
    await resident?.server[Symbol.asyncDispose]();
  }
}

/** Starts, in the background, the servers that project files ask for. A copy of the workspace gets its own at first use. */
export function warmServers(caller: Caller): void {
  const { workspace, project, settings, resources, parentId } = caller;
  if (parentId !== undefined || workspace !== project.path) return;
  const servers = resources.app.get(Servers);
  setTimeout(() => {
    for (const { kind, file } of survey(workspace, settings.lsp).filter(({ isProject }) => isProject))
      servers.get(caller, kind, rootOf(kind, file, workspace).root).catch(() => {});
  }, WARM_AFTER_MS).unref();
}
