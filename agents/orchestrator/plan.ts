import { join } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { TurnOptions } from '../../shared/engine-api.ts';
import { withProvidersOf } from '../../shared/model-settings.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Autonomy, Settings } from '../../shared/settings.ts';
import { loadAgents } from '../definitions/agents.ts';
import { CADRE_FOLDER } from '../definitions/home.ts';
import { joinRules, loadSettings, type Workspace } from '../definitions/settings.ts';
import { realPath } from '../files/real-path.ts';
import type { Knowledge } from '../knowledge/knowledge.ts';
import { loadKnowledge } from '../knowledge/load.ts';
import type { Servers } from '../mcp/config.ts';
import { refreshServers } from '../mcp/pool.ts';
import { Models } from '../models/models.ts';
import { modelFor } from '../models/roles.ts';
import { linkedByProfiles } from '../profiles/links.ts';
import { readSteadily } from '../profiles/steady.ts';
import { ownTeamFiles } from '../teams/files/places.ts';
import { type SearchSetup, usableSearch } from '../web/search-setup.ts';
import type { Listed } from './delegates.ts';
import type { Services } from './run.ts';

/** What tool calls are decided and run under. */
export interface Terms {
  /** With the turn's options applied. */
  settings: Settings;
  options: TurnOptions;
  protectedPaths: string[];
  /** For child processes. */
  env: NodeJS.ProcessEnv;
  mcp: Servers;
  search?: SearchSetup;
}

/** What a turn works with. Files are read anew for each turn, and do not change during it. */
export interface Plan extends Terms {
  agents: AgentDefinition[];
  knowledge: Knowledge;
  /** The user's own, which an agent can hand work to as to another agent. */
  teams: Listed[];
  models: Models;
  /** The unsaved agent that a new run talks to. */
  trial?: AgentDefinition;
}

export async function loadTerms(
  services: Services,
  path: string,
  options: TurnOptions,
  lastAutonomy?: Autonomy,
): Promise<Terms> {
  const { env, home, secrets } = services;
  const saved = await loadSettings(env, home, workspaceAt(services, path));
  const { dollars = saved.limits.dollars, minutes = saved.limits.minutes, allowedCommands } = options.task ?? {};
  const settings: Settings = {
    ...saved,
    models: { ...saved.models, main: options.model?.trim() || saved.models.main },
    providers: withProvidersOf([options.model?.trim()], saved.providers),
    // A run keeps its level, unless the settings have since been turned down to the lowest.
    autonomy: options.autonomy ?? (saved.autonomy === 'suggest' ? undefined : lastAutonomy) ?? saved.autonomy,
    allowedHosts: [...saved.allowedHosts, ...(options.allowedHosts ?? [])],
    permissions: joinRules(saved.permissions, { allow: allowedCommands }),
    limits: { ...saved.limits, dollars, minutes, parallel: options.parallel ?? saved.limits.parallel },
  };
  const alone = saved.singleAgent ? { subagents: false } : {};
  return {
    settings,
    options: { ...options, ...alone },
    mcp: await refreshServers(services, workspaceAt(services, path)),
    search: await usableSearch(services, settings),
    protectedPaths: protectedPaths(home, path),
    env: secrets.withoutKeys(env),
  };
}

/** Of one profile throughout, even if another process switches meanwhile. */
export const planTurn: typeof readPlan = (services, ...rest) =>
  readSteadily(services.home, () => readPlan(services, ...rest));

async function readPlan(
  services: Services,
  path: string,
  options: TurnOptions,
  { lastAutonomy, needsModel = !options.task?.checkOnly }: { lastAutonomy?: Autonomy; needsModel?: boolean } = {},
): Promise<Plan> {
  const { home, secrets } = services;
  if (options.check?.trim() === '') throw new ProblemError('emptyCheck');
  const terms = await loadTerms(services, path, options, lastAutonomy);
  const models = new Models(services, terms.settings);
  const [, { agents }, knowledge] = await Promise.all([
    needsModel && models.providerOf(modelFor(terms.settings)),
    loadAgents(services, workspaceAt(services, path)),
    loadKnowledge(services, workspaceAt(services, path)),
  ]);
  // Again, now that a stored key is known too.
  const trial = options.trial && (await trialAgent(services, path, options.trial));
  const teams =
    ownTeamFiles(home, path).length > 0 ? await (await import('../teams/listing.ts')).listedTeams(home, path) : [];
  return {
    ...terms,
    agents,
    knowledge,
    teams,
    trial,
    models,
    env: secrets.withoutKeys(terms.env),
  };
}

async function trialAgent(
  services: Services,
  path: string,
  draft: { file: string; text: string },
): Promise<AgentDefinition> {
  const { inspectAgent } = await import('../definitions/inspect-agent.ts');
  const { definition, findings } = await inspectAgent(services, workspaceAt(services, path), draft);
  if (definition) return definition;
  const { problem } = findings.find(({ severity }) => severity === 'error') ?? {};
  throw new ProblemError(problem?.code ?? 'agentFileBare', problem?.params ?? { file: draft.file });
}

export const workspaceAt = ({ store }: Pick<Services, 'store'>, path: string): Workspace => ({
  path,
  isTrusted: () => store.rights.isTrusted(path),
  trustsServer: (digest) => store.rights.trustsServer(path, digest),
});

function protectedPaths(home: string, workspace: string): string[] {
  const definitions = [home, join(workspace, CADRE_FOLDER)].flatMap((folder) =>
    ['.', 'agents', 'teams', 'settings.jsonc'].map((name) => join(folder, name)),
  );
  return [...definitions, ...linkedByProfiles(home), '.git', '.git/hooks', '.git/config'].flatMap((path) => {
    try {
      return [realPath(workspace, path)];
    } catch {
      // In a linked worktree `.git` is a file.
      return [];
    }
  });
}
