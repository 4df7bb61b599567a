import { join } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { TurnOptions } from '../../shared/engine-api.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Autonomy, Settings } from '../../shared/settings.ts';
import { loadAgents } from '../definitions/agents.ts';
import { CADRE_FOLDER } from '../definitions/home.ts';
import { loadSettings, type Workspace } from '../definitions/settings.ts';
import { realPath } from '../files/real-path.ts';
import { type KeySources, modelFor, resolveEndpoint } from '../models/endpoint.ts';
import type { Provider } from '../models/provider.ts';
import type { Services } from './run.ts';

/** What a turn works with. Files are read anew for each turn, and do not change during it. */
export interface Plan {
  /** With the turn's options applied. */
  settings: Settings;
  options: TurnOptions;
  agents: AgentDefinition[];
  provider: Provider;
  protectedPaths: string[];
  /** For child processes. */
  env: NodeJS.ProcessEnv;
}

export async function planTurn(
  services: Services & KeySources,
  path: string,
  options: TurnOptions,
  lastAutonomy?: Autonomy,
): Promise<Plan> {
  const { env, home, secrets } = services;
  if (options.check?.trim() === '') throw new ProblemError('emptyCheck');
  const workspace = workspaceAt(services, path);
  const saved = await loadSettings(env, home, workspace);
  const settings: Settings = {
    ...saved,
    // A run keeps its level, unless the settings have since been turned down to the lowest.
    autonomy: options.autonomy ?? (saved.autonomy === 'suggest' ? undefined : lastAutonomy) ?? saved.autonomy,
    allowedHosts: [...saved.allowedHosts, ...(options.allowedHosts ?? [])],
    limits: { ...saved.limits, parallel: options.parallel ?? saved.limits.parallel },
  };
  const endpoint = await resolveEndpoint(services, settings);
  secrets.add(endpoint.key);
  modelFor(settings);
  const [{ Provider }, { agents }] = await Promise.all([import('../models/provider.ts'), loadAgents(home, workspace)]);
  return {
    settings,
    options,
    agents,
    protectedPaths: protectedPaths(home, path),
    provider: new Provider(endpoint, settings),
    env: secrets.withoutKeys(env),
  };
}

export const workspaceAt = ({ store }: Pick<Services, 'store'>, path: string): Workspace => ({
  path,
  isTrusted: () => store.rights.isTrusted(path),
});

function protectedPaths(home: string, workspace: string): string[] {
  const definitions = [home, join(workspace, CADRE_FOLDER)].flatMap((folder) =>
    ['.', 'agents', 'settings.jsonc'].map((name) => join(folder, name)),
  );
  return [...definitions, '.git', '.git/hooks', '.git/config'].flatMap((path) => {
    try {
      return [realPath(workspace, path)];
    } catch {
      // In a linked worktree `.git` is a file.
      return [];
    }
  });
}
