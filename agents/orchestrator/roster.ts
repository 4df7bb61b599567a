import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { BROWSER_LEVELS } from '../../shared/requests.ts';
import { asReadOnly } from '../definitions/agent-file.ts';
import { findAgent } from '../definitions/agents.ts';
import { isInside, realPath } from '../files/real-path.ts';
import { liesWithin } from '../harness/owned-paths.ts';
import { systemPrompt } from '../loop/system-prompt.ts';
import type { Journal } from './journal.ts';
import type { Plan } from './plan.ts';
import { placesOf, type Stage } from './stage.ts';

const DEFAULT_AGENT = 'default';
// It works only on a page that Cadre hands to it.
const TAKES_OVER = 'desktop';
const NOT_DELEGATED_TO = [DEFAULT_AGENT, 'orchestrator', TAKES_OVER];

export const delegatesIn = ({ agents }: Plan): AgentDefinition[] =>
  agents.filter(({ name }) => !NOT_DELEGATED_TO.includes(name.toLowerCase()));

export function rootDefinition({ agents, options }: Plan, workspace: string): AgentDefinition {
  const name = options.agent ?? DEFAULT_AGENT;
  const choices = agents.filter((agent) => agent.name.toLowerCase() !== TAKES_OVER);
  const definition = findAgent(choices, name);
  if (!definition)
    throw new ProblemError('agentMissing', { name, names: choices.map((agent) => agent.name).join(', ') });
  requireUsable(definition, workspace);
  return definition;
}

export function requireUsable({ blockedBy, workingDir, file }: AgentDefinition, workspace: string): void {
  if (blockedBy) throw new ProblemError(blockedBy.code, blockedBy.params);
  if (!workingDir) return;
  const path = realPath(workspace, workingDir);
  const usable = isInside(workspace, path) && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!usable) throw new ProblemError('agentBadFolder', { file, path });
}

/** Records a new agent, with the prompt and tools that it keeps for the whole run. */
export function createAgent(
  { run, journal, plan }: Stage,
  chosen: AgentDefinition,
  parent?: AgentCreated,
  callId?: string,
): AgentCreated {
  const agentId = parent ? freeId(journal, chosen.name) : ROOT_AGENT;
  const definition = parent ? boundBy(parent.definition, withinLevel(parent.definition, chosen)) : chosen;
  const depth = parent ? journal.ancestorsOf(parent.agentId).length + 1 : 0;
  const mayDelegate = plan.options.subagents !== false && depth < plan.settings.limits.depth;
  const tools = definition.tools.filter((tool) => tool !== 'task' || mayDelegate);
  const copy = parent && definition.isolation ? join(run.copies, agentId) : parent?.copy;
  const delegates = tools.includes('task') ? delegatesIn(plan) : [];
  const system = systemPrompt({
    definition,
    isSubagent: depth > 0,
    delegates,
    ...placesOf(run, { agentId, definition, copy }),
    listed: placesOf(run, { agentId, definition }).cwd,
  });
  const agent: AgentCreated = {
    type: 'agent.created',
    agentId,
    parentId: parent?.agentId,
    callId,
    definition,
    copy,
    owns: parent && chosen.writes && definition.writes,
    system,
    tools,
  };
  journal.record(agent);
  return agent;
}

/** A subagent does no more in a browser than its parent may. */
function withinLevel({ browser }: AgentDefinition, chosen: AgentDefinition): AgentDefinition {
  return BROWSER_LEVELS.indexOf(chosen.browser) > BROWSER_LEVELS.indexOf(browser) ? { ...chosen, browser } : chosen;
}

/** Delegating is no way round being read-only, or being held to certain paths. */
function boundBy({ readOnly, writes, workingDir }: AgentDefinition, chosen: AgentDefinition): AgentDefinition {
  if (readOnly) return asReadOnly(chosen);
  const bounds = writes ?? (workingDir === undefined ? undefined : [workingDir]);
  if (!bounds) return chosen;
  const inBounds = chosen.writes?.filter((glob) => bounds.includes(glob) || liesWithin(glob, bounds));
  return { ...chosen, workingDir: chosen.workingDir ?? workingDir, writes: inBounds ?? bounds };
}

/** Readable, since a model passes it back; and safe as a folder's name. */
function freeId(journal: Journal, name: string): string {
  const stem = name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40)
    .toWellFormed();
  let number = 1;
  while (journal.agents.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
