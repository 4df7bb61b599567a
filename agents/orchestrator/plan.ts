import type { AgentDefinition } from '../../shared/agent.ts';
import type { TurnOptions } from '../../shared/engine-api.ts';
import type { Settings } from '../../shared/settings.ts';
import { loadAgents } from '../definitions/agents.ts';
import { loadSettings } from '../definitions/settings.ts';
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
  /** For child processes. */
  env: NodeJS.ProcessEnv;
}

export async function planTurn(
  services: Services & KeySources,
  workspace: string,
  options: TurnOptions,
): Promise<Plan> {
  const { env, home, secrets } = services;
  const saved = await loadSettings(env, home, workspace);
  const settings: Settings = {
    ...saved,
    autonomy: options.autonomy ?? saved.autonomy,
    allowedHosts: [...saved.allowedHosts, ...(options.allowedHosts ?? [])],
    limits: { ...saved.limits, parallel: options.parallel ?? saved.limits.parallel },
  };
  const endpoint = await resolveEndpoint(services, settings);
  secrets.add(endpoint.key);
  modelFor(settings);
  const [{ Provider }, { agents }] = await Promise.all([import('../models/provider.ts'), loadAgents(home, workspace)]);
  return { settings, options, agents, provider: new Provider(endpoint, settings), env: secrets.withoutKeys(env) };
}
