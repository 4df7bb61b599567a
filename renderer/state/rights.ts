import { create } from 'zustand';
import type { Trust } from '../../shared/engine-api.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Grant } from '../../shared/requests.ts';
import { refreshCatalog, refreshSettings, useApp } from './app.ts';
import { call } from './main-process.ts';

interface Rights {
  /** The folder that the rest is about. */
  workspace?: string;
  trust?: Trust;
  grants: Grant[];
  /** Why there is no sandbox. */
  sandbox?: Problem;
}

export const useRights = create<Rights>(() => ({ grants: [] }));

export async function refreshRights(): Promise<void> {
  const { workspace } = useApp.getState();
  if (!workspace) return;
  // Nobody may trust one folder on the strength of another's list.
  if (workspace !== useRights.getState().workspace) useRights.setState({ workspace, trust: undefined, grants: [] });
  // These fail on a broken settings file or a missing folder, each of which is reported elsewhere.
  const [trust, grants = [], sandbox] = await Promise.all([
    call('readTrust', workspace).catch(() => undefined),
    call('listGrants', workspace).catch(() => undefined),
    call('sandboxProblem').catch(() => undefined),
  ]);
  if (workspace === useApp.getState().workspace) useRights.setState({ trust, grants, sandbox });
}

export async function setTrust(workspace: string, trusted: boolean): Promise<void> {
  await call('setTrust', workspace, trusted);
  await Promise.all([refreshRights(), refreshSettings(), refreshCatalog()]);
}

export async function revokeGrant(workspace: string, id: number): Promise<void> {
  await call('revokeGrant', workspace, id);
  await refreshRights();
}
