import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../files/real-path.ts';
import type { Launch } from '../shell/runner.ts';
import type { AgentView, RunFolders } from './agent-view.ts';
import type { Gateway } from './linux/gateway.ts';
import type { Dial } from './network/proxy.ts';
import type { Means } from './status.ts';

/** What confines a run's commands. */
export interface Sandbox extends AsyncDisposable {
  /** The way into its network, where it has one of its own. */
  readonly gateway?: Gateway;
  /** Its `/proc`, where it has processes of its own. */
  readonly proc?: string;
  /** Resolves if it ends by itself. */
  readonly ended?: Promise<unknown>;
  /** Opens the proxy for a command, and those `ports` of the machine until the result is disposed of. */
  connect(ports: number[]): Promise<Disposable>;
  /** Has an empty folder removed if Cadre is killed. */
  removeAfterCrash?(placeholder: string): void;
  /** How to start a shell with that view of the files. It gives the proxy `shellName`. */
  launch(view: AgentView, env: NodeJS.ProcessEnv, shellName: string): Launch;
}

/** All are real paths. */
export interface SandboxFolders {
  home: string;
  /** Holds sockets, profiles and stand-in files. No command can write it. */
  own: string;
  temp: string;
  caches: string;
  /** Apart from the other caches, so that no command can swap it for a link before Cadre writes in it. */
  cargo: string;
}

/** Caches for each workspace, so that what one project plants there never runs in another. */
export const cachesOf = (home: string, workspace: string): string =>
  join(home, 'caches', createHash('sha256').update(workspace).digest('hex').slice(0, 16));

function foldersFor({ home, scratch, workspace }: RunFolders): SandboxFolders {
  const made = (...parts: string[]): string => {
    mkdirSync(join(...parts), { recursive: true, mode: 0o700 });
    return realPath('/', join(...parts));
  };
  const caches = cachesOf(home, workspace);
  return {
    home: made(home),
    own: made(scratch, '.sandbox'),
    temp: made(scratch, '.tmp'),
    caches: made(caches, 'tools'),
    cargo: made(caches, 'cargo'),
  };
}

export async function openSandbox(means: Means, run: RunFolders, dial: Dial): Promise<Sandbox> {
  const folders = foldersFor(run);
  if ('sandboxExec' in means) return (await import('./macos/seatbelt.ts')).Seatbelt.open(means, folders, dial);
  return (await import('./linux/cell-sandbox.ts')).CellSandbox.open(means, folders, dial);
}
