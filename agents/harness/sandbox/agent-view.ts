import { join } from 'node:path';
import picomatch from 'picomatch';
import { isInside, realPath } from '../../files/real-path.ts';
import type { Caller } from '../tool.ts';
import { entryAt, existing, type Mount } from './mounts.ts';
import { controlsOf, repositoryOf } from './repository.ts';

export interface RunFolders {
  workspace: string;
  /** Cadre's home. */
  home: string;
  scratch: string;
  copies: string;
}

/** The part of the files that differs from agent to agent. It is worked out for each command, so it must be quick. */
export interface AgentView {
  mounts: Mount[];
  /** Folders among the mounts that have to be made if they are missing. */
  needed: string[];
  /** The git store that commands can write. */
  store?: string;
  /** Where a command could create a repository. */
  vacantGit?: string;
}

/** The files and folders that hold all that an agent may write in its workspace. */
function ownedPaths({ definition, workspace, cwd }: Caller): { path: string; isFolder: boolean }[] {
  if (definition.readOnly) return [];
  const limit = definition.workingDir ? cwd : workspace;
  if (!isInside(workspace, limit)) return [];
  if (!definition.writes) return [{ path: limit, isFolder: true }];
  return definition.writes.filter(Boolean).flatMap((glob) => {
    const { base, isGlob } = picomatch.scan(glob, { nonegate: true, unescape: true });
    const path = join(workspace, base).replace(/(?<=.)\/+$/, '');
    // A link is not followed: it may lead to what the agent does not own.
    if (!isInside(workspace, path) || realPath(workspace, path) !== path) return [];
    if (isInside(path, limit)) return [{ path: limit, isFolder: true }];
    return isInside(limit, path) ? [{ path, isFolder: isGlob || glob.endsWith('/') }] : [];
  });
}

export function agentView(caller: Caller, run: RunFolders, devices: string[]): AgentView {
  const { workspace } = caller;
  const settings = join(workspace, '.cadre');
  const dotGit = join(workspace, '.git');
  const owned = ownedPaths(caller).filter(({ path }) => !isInside(settings, path) && !isInside(dotGit, path));
  const view: AgentView = {
    needed: owned.filter(({ isFolder }) => isFolder).map(({ path }) => path),
    mounts: [
      ...[run.workspace, run.scratch, run.copies, workspace].map((path): Mount => ({ kind: 'read', path })),
      ...owned.map(({ path }): Mount => ({ kind: 'write', path })),
      { kind: 'write', path: caller.scratch() },
      ...devices.map((path): Mount => ({ kind: 'device', path })),
    ],
  };
  const protect = (path: string): number => view.mounts.push({ kind: 'protect', path: existing(path) ?? path });

  if (owned.some(({ path }) => path === workspace)) {
    view.needed.push(settings);
    protect(settings);
    const entry = entryAt(dotGit);
    if (!entry) view.vacantGit = dotGit;
    else if (entry.isFile()) protect(dotGit);
  }

  const repository = repositoryOf(workspace);
  if (!repository) return view;
  const { top, store } = repository;
  const isCadres = isInside(run.home, store) && !isInside(run.copies, store) && !isInside(run.workspace, store);
  // Of Cadre's home, which may lie in a repository's work tree, nothing more is shown.
  if (isCadres) return view;
  view.mounts.push({ kind: 'read', path: top }, { kind: owned.length > 0 ? 'write' : 'read', path: store });
  if (owned.length === 0) return view;
  controlsOf(store).forEach(protect);
  view.needed.push(join(store, 'hooks'));
  return { ...view, store };
}
