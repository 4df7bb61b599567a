import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { asReadOnly } from '../definitions/agent-file.ts';
import { findAgent } from '../definitions/agents.ts';
import { isInside, realPath } from '../files/real-path.ts';
import { systemPrompt } from '../loop/system-prompt.ts';
import type { Journal } from './journal.ts';
import type { Plan } from './plan.ts';
import { placesOf, type Stage } from './worker.ts';

const DEFAULT_AGENT = 'default';
// The first two are for the user to talk to. The last works only on a page that Cadre hands to it.
const NOT_DELEGATED_TO = [DEFAULT_AGENT, 'orchestrator', 'desktop'];

export const delegatesIn = ({ agents }: Plan): AgentDefinition[] =>
  agents.filter(({ name }) => !NOT_DELEGATED_TO.includes(name.toLowerCase()));

export function rootDefinition({ agents, options }: Plan, workspace: string): AgentDefinition {
  const name = options.agent ?? DEFAULT_AGENT;
  const definition = findAgent(agents, name);
  if (!definition)
    throw new ProblemError('agentMissing', { name, names: agents.map((agent) => agent.name).join(', ') });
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

/** An agent's ancestors, nearest first. */
export function ancestorsOf(journal: Journal, agentId: string | undefined): string[] {
  const parentId = agentId === undefined ? undefined : journal.agents.get(agentId)?.parentId;
  return parentId ? [parentId, ...ancestorsOf(journal, parentId)] : [];
}

/** Records a new agent, with the prompt and tools that it keeps for the whole run. */
export function createAgent(
  { run, journal, plan }: Stage,
  chosen: AgentDefinition,
  parent?: AgentCreated,
): AgentCreated {
  const agentId = parent ? freeId(journal, chosen.name) : ROOT_AGENT;
  const definition = parent?.definition.readOnly ? asReadOnly(chosen) : chosen;
  const depth = parent ? ancestorsOf(journal, parent.agentId).length + 1 : 0;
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
    definition,
    copy,
    system,
    tools,
  };
  journal.record(agent);
  return agent;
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
