import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../files/real-path.ts';
import { MOUNTS_FD, type Launch } from '../shell/runner.ts';
import type { AgentView, RunFolders } from './agent-view.ts';
import { Cell } from './cell.ts';
import { cargoSettings, confinedEnvironment } from './environment.ts';
import { type SandboxFolders, withMachineView } from './machine-view.ts';
import { entryAt, type Mount, mountOptions } from './mounts.ts';
import { Gateway } from './network/gateway.ts';
import type { Dial } from './network/proxy.ts';
import { holdPlaceholder } from './placeholders.ts';
import type { Programs } from './status.ts';

/** Differs when the view does. Replacing a file, as `git config` does, undoes the mount on it: hence the inodes. */
export const keyOf = ({ mounts }: AgentView): string =>
  mounts
    .map(({ kind, path }) => {
      const entry = entryAt(path);
      return `${kind} ${entry?.ino} ${entry?.birthtimeMs} ${path}`;
    })
    .join('\0');

function foldersFor({ home, scratch, workspace }: RunFolders): SandboxFolders {
  // A cache for each workspace, so that what one project plants there never runs in another.
  const caches = join(home, 'caches', createHash('sha256').update(workspace).digest('hex').slice(0, 16));
  const folders = { home, caches, own: join(scratch, '.sandbox'), temp: join(scratch, '.tmp') };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folders;
}

/** A run's cell with its ways in and out, and the shells that can be started in it. */
export class Sandbox implements AsyncDisposable {
  readonly cell: Cell;
  readonly gateway: Gateway;
  readonly #folders: SandboxFolders;

  static async open(programs: Programs, run: RunFolders, dial: Dial): Promise<Sandbox> {
    const folders = foldersFor(run);
    return new Sandbox(await Cell.open(programs), folders, dial);
  }

  private constructor(cell: Cell, folders: SandboxFolders, dial: Dial) {
    this.cell = cell;
    this.#folders = folders;
    this.gateway = new Gateway(cell, folders.own, dial);
  }

  /** Makes the mount points that a view lacks. They stay until the result is disposed of. */
  prepare({ needed, store }: AgentView): DisposableStack {
    const held = new DisposableStack();
    for (const path of needed) if (held.use(holdPlaceholder(path))) this.cell.removeAfterCrash(path);
    if (store && !entryAt(join(store, 'config'))) writeFileSync(join(store, 'config'), '', { flag: 'wx' });
    return held;
  }

  launch(view: AgentView, env: NodeJS.ProcessEnv, shellName: string): Launch {
    const { caches } = this.#folders;
    // Cadre's home may be reached through a link, and a mount has to go where the link leads.
    const real = (mount: Mount): Mount => ({ ...mount, path: realPath('/', mount.path) });
    const folders = { ...this.#folders, home: realPath('/', this.#folders.home), caches: realPath('/', caches) };
    const present = view.mounts.filter(({ path }) => entryAt(path) && !entryAt(path)?.isSymbolicLink()).map(real);
    const mounts = withMachineView([...present, ...cargoSettings(env, folders.caches)], env, folders);
    return {
      bash: this.cell.shell(MOUNTS_FD),
      env: confinedEnvironment(env, folders.caches, shellName),
      mounts: mountOptions(mounts),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.cell[Symbol.asyncDispose]();
    await this.gateway[Symbol.asyncDispose]();
  }
}
