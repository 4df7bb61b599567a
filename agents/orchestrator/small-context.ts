// What is left out for a model whose server has given it little context, so that there is room left to work in.
import { type AgentDefinition, DEFAULT_AGENT, type ToolName } from '../../shared/agent.ts';
import type { Settings } from '../../shared/settings.ts';
import { BYTES_A_TOKEN } from '../loop/compaction.ts';
import { modelFor } from '../models/roles.ts';
import { prompt } from '../prompts.ts';
import type { Plan } from './plan.ts';

const SMALL_TOKENS = 16_000;
const ESSENTIAL: ToolName[] = ['read', 'write', 'edit', 'list', 'grep', 'bash', 'process'];
const SHARE_FOR_A_RESULT = 0.2;
const FEWEST_RESULT_BYTES = 1000;
// A server may have to load the model to tell.
const PATIENCE_MS = 60_000;

type Setting = Pick<Plan, 'models' | 'settings'>;
type Speaker = Pick<AgentDefinition, 'model'> | undefined;

/** To be awaited before an agent is fitted. Only a server on the user's machine is asked. */
export async function learnContext({ models, settings }: Setting, agent: Speaker, signal?: AbortSignal): Promise<void> {
  const name = settings.models.main && modelFor(settings, agent?.model);
  if (!name || !models.isOnServer(name)) return;
  const patience = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])]);
  // Its first request tells of any fault.
  await models.factsOf(name, patience).catch(() => {});
}

function contextOf({ models, settings }: Setting, agent: Speaker): number {
  const name = settings.models.main && modelFor(settings, agent?.model);
  return (name && models.isOnServer(name) && models.learntOf(name)?.contextTokens) || Infinity;
}

/** One that cannot edit, or that has few tools, has been given them for a reason. */
export function fittedAgent(plan: Setting, agent: AgentDefinition): AgentDefinition {
  const { tools, name, source } = agent;
  if (contextOf(plan, agent) >= SMALL_TOKENS || !tools.includes('edit') || tools.length <= ESSENTIAL.length)
    return agent;
  return {
    ...agent,
    tools: tools.filter((tool) => ESSENTIAL.includes(tool)),
    instructions: source === 'builtin' && name === DEFAULT_AGENT ? prompt('prompts/small-context') : agent.instructions,
  };
}

export function fittedSettings(plan: Setting, agent: AgentDefinition): Settings {
  const { settings } = plan;
  const share = Math.floor(contextOf(plan, agent) * SHARE_FOR_A_RESULT * BYTES_A_TOKEN);
  const resultBytes = Math.max(share, FEWEST_RESULT_BYTES);
  return resultBytes < settings.limits.resultBytes
    ? { ...settings, limits: { ...settings.limits, resultBytes } }
    : settings;
}
