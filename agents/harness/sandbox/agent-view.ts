import { opendirSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { importPathsIn } from '../../definitions/guarded.ts';
import { isInside, realPath } from '../../files/real-path.ts';
import { linkedByProfiles } from '../../profiles/links.ts';
import type { Needs } from '../shell/job.ts';
import type { Caller } from '../tool.ts';
import { type ImportPaths, importPaths } from './imports.ts';
import { entryAt, existing, type Mount } from './mounts.ts';
import { controlsOf, projectStoresIn, repositoryOf } from './repository.ts';
import type { SandboxFolders } from './sandbox.ts';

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
  /** Where a command could create Cadre's settings. */
  vacantSettings?: string;
  /** Other tools' agents. */
  imports?: ImportPaths;
  /** A writable folder that is no repository, and so may hold several. */
  projects?: string;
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

function isEmpty(folder: string): boolean {
  using entries = opendirSync(folder, { bufferSize: 1 });
  return entries.readSync() === null;
}

export function agentView(caller: Caller, run: RunFolders, { devices = [], interactive, display }: Needs): AgentView {
  const { workspace } = caller;
  const settings = join(workspace, '.cadre');
  const dotGit = join(workspace, '.git');
  const closed = [
    settings,
    dotGit,
    ...(caller.definition.writes || caller.definition.workingDir ? importPathsIn(workspace) : []),
  ];
  const owned = ownedPaths(caller).filter(({ path }) => !closed.some((folder) => isInside(folder, path)));
  const view: AgentView = {
    needed: owned.filter(({ isFolder }) => isFolder).map(({ path }) => path),
    mounts: [
      ...[run.workspace, run.scratch, run.copies, workspace].map((path): Mount => ({ kind: 'read', path })),
      ...(caller.reader?.knowledge.skillMounts ?? []).map((path): Mount => ({ kind: 'read', path })),
      ...owned.map(({ path }): Mount => ({ kind: 'write', path })),
      { kind: 'write', path: caller.scratch() },
      ...devices.map((path): Mount => ({ kind: 'device', path })),
      // With a source, a socket is not covered as all others are.
      ...(display?.files ?? []).map((path): Mount => ({ kind: 'read', path, source: path })),
    ],
  };
  const protect = (path: string): number => view.mounts.push({ kind: 'protect', path: existing(path) ?? path });

  if (owned.some(({ path }) => path === workspace)) {
    const entry = entryAt(dotGit);
    if (!entry) Object.assign(view, { vacantGit: dotGit, projects: workspace });
    else if (entry.isFile()) protect(dotGit);
    // `git clone URL .` and project generators refuse a folder that holds anything, even a placeholder.
    if (!entry && !interactive && isEmpty(workspace)) view.vacantSettings = settings;
    else {
      view.needed.push(settings);
      protect(settings);
    }
  }

  if (owned.length > 0) {
    view.imports = importPaths(
      workspace,
      owned.map(({ path }) => path),
    );
    view.imports.present.forEach(protect);
    const isOwned = (linked: string): boolean => owned.some(({ path }) => isInside(path, linked));
    for (const path of linkedByProfiles(run.home))
      if (path !== workspace && isOwned(path) && existing(path)) protect(path);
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

/** Differs when the view does. Replacing a file, as `git config` does, undoes the mount on it: hence the inodes. */
export const keyOf = ({ mounts }: AgentView): string =>
  mounts
    .map(({ kind, path }) => {
      const entry = entryAt(path);
      return `${kind} ${entry?.ino} ${entry?.birthtimeMs} ${path}`;
    })
    .join('\0');

/** All that a new shell gets, on any system: the view at its real paths, the caches, and nothing else of Cadre's. */
export function mountsOf({ mounts, projects }: AgentView, { home, caches, cargo }: SandboxFolders): Mount[] {
  const controls = projects ? projectStoresIn(projects).flatMap(controlsOf) : [];
  return [
    ...[...mounts, ...controls.map((path): Mount => ({ kind: 'protect', path }))]
      .filter(({ path }) => !entryAt(path)?.isSymbolicLink())
      .map((mount) => ({ ...mount, path: existing(mount.path) ?? mount.path })),
    { kind: 'hide', path: home },
    { kind: 'write', path: caches },
    { kind: 'write', path: cargo },
  ];
}
