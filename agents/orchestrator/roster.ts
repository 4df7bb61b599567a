import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type AgentDefinition, DEFAULT_AGENT, type ToolName } from '../../shared/agent.ts';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { BROWSER_LEVELS } from '../../shared/requests.ts';
import type { TeamView } from '../../shared/teams/view.ts';
import { asReadOnly } from '../definitions/agent-file.ts';
import { findAgent } from '../definitions/agents.ts';
import { isInside, realPath } from '../files/real-path.ts';
import { liesWithin } from '../harness/owned-paths.ts';
import { openingFor } from '../knowledge/opening.ts';
import { systemPrompt } from '../loop/system-prompt.ts';
import { serversNote } from '../mcp/note.ts';
import { isWithinTeam } from '../teams/run/nesting.ts';
import { TOOLS } from '../tools/registry.ts';
import { agentsIn, delegatesAmong, type Listed, underRulesOf } from './delegates.ts';
import type { Journal } from './journal.ts';
import { rosterOf } from './listing.ts';
import type { Plan } from './plan.ts';
import { fittedAgent, learnContext } from './small-context.ts';
import { placesOf, type Stage } from './stage.ts';

const DELEGATING_TOOLS = ['task', 'generate_agent', 'generate_team'];
const CHANGING_TOOLS = ['write', 'edit', 'bash', ...DELEGATING_TOOLS];

/** The agents and teams that an agent can hand work to. */
export function listedFor(
  stage: Stage,
  { agentId, definition: { delegates } }: Pick<AgentCreated, 'agentId' | 'definition'>,
  within?: TeamView['within'],
): Listed[] {
  const teams = stage.plan.teams.filter(({ name }) => !isWithinTeam(stage.journal.view, { agentId, within }, name));
  return [...delegatesAmong(agentsIn(stage), delegates), ...(delegates ? [] : teams)];
}

export function rootDefinition(
  { agents, options, trial }: Pick<Plan, 'agents' | 'options' | 'trial'>,
  workspace: string,
): AgentDefinition {
  const name = options.agent ?? DEFAULT_AGENT;

  const definition = trial ?? findAgent(agents, name);
  if (!definition)
    throw new ProblemError('agentMissing', {
      name,
      names: agents
        .slice(0, 40)
        .map((agent) => agent.name)
        .join(', '),
    });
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

interface Origin {
  parent?: AgentCreated;
  callId?: string;
  /** The team's step that it is made for. */
  within?: TeamView['within'];
  idFrom?: string;
}

/** Records a new agent, with the prompt and tools that it keeps for the whole run. */
export function createAgent(
  stage: Stage,
  chosen: AgentDefinition,
  { parent, callId, within, idFrom = chosen.name }: Origin = {},
): AgentCreated {
  const { run, journal, plan } = stage;
  const agentId = parent ? freeId(journal, idFrom) : ROOT_AGENT;
  const definition = fittedAgent(
    plan,
    parent
      ? boundBy(parent.definition, withinLevel(parent.definition, underRulesOf(parent.definition, chosen)))
      : chosen,
  );
  const depth = parent ? journal.ancestorsOf(parent.agentId).length + 1 : 0;
  // Its tools are fixed for the run, and someone who is there may switch subagents on again for the next message.
  const mayDelegate =
    (plan.options.subagents !== false || (!parent && run.services.interactive)) && depth < plan.settings.limits.depth;
  const tools = toolsFor(definition, plan, run.workspace, mayDelegate);
  const copy = (parent ? definition.isolation : worksInCopy(plan, definition))
    ? join(run.copies, agentId)
    : parent?.copy;

  const system = promptFor(stage, { agentId, parentId: parent?.agentId, definition, copy, tools }, within);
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

function promptFor(stage: Stage, agent: Omit<AgentCreated, 'type' | 'system'>, within?: TeamView['within']): string {
  const { run, plan } = stage;
  const { agentId, parentId, definition, tools } = agent;
  return systemPrompt({
    definition,
    isSubagent: parentId !== undefined,
    guides: openingFor(plan.knowledge, definition),
    // It is not on record yet, so it stands where its parent does.
    roster: tools.includes('task')
      ? rosterOf(listedFor(stage, { definition, agentId: parentId ?? agentId }, within))
      : '',
    servers: serversNote(definition, plan.mcp),
    ...placesOf(run, agent),
    listed: placesOf(run, { agentId, definition }).cwd,
  });
}

/** A run's own agent is recorded with its first message, which cannot wait while a server loads the model. */
export async function fittedRoot(stage: Stage, agent: AgentCreated, signal: AbortSignal): Promise<AgentCreated> {
  const { journal, plan } = stage;
  const { agentId } = agent;
  const { messages, dropped } = journal.historyOf(agentId);
  if (plan.options.task?.checkOnly || dropped.length > 0 || messages.some(({ role }) => role === 'assistant'))
    return agent;
  await learnContext(plan, agent.definition, signal);
  const definition = fittedAgent(plan, agent.definition);
  if (definition === agent.definition) return agent;
  const tools = agent.tools.filter((tool) => definition.tools.includes(tool));
  const fitted = { definition, tools, system: promptFor(stage, { ...agent, definition, tools }) };
  journal.record({ type: 'agent.fitted', agentId, fitted });
  return { ...agent, ...fitted };
}

function toolsFor(definition: AgentDefinition, plan: Plan, workspace: string, mayDelegate: boolean): ToolName[] {
  return definition.tools
    .filter((tool) => !DELEGATING_TOOLS.includes(tool) || mayDelegate)
    .filter((tool) => TOOLS[tool].isOffered?.({ definition, plan, workspace }) ?? true);
}

/** What a new chat's agent would be made with. */
export function firstRequestOf(plan: Plan, workspace: string, home: string): Pick<AgentCreated, 'system' | 'tools'> {
  const definition = rootDefinition(plan, workspace);
  const { delegates, workingDir = '.' } = definition;
  const tools = toolsFor(definition, plan, workspace, plan.settings.limits.depth > 0);
  const cwd = realPath(workspace, workingDir);
  const listed = [...delegatesAmong(plan.agents, delegates), ...(delegates ? [] : plan.teams)];
  const system = systemPrompt({
    definition,
    isSubagent: false,
    guides: openingFor(plan.knowledge, definition),
    roster: tools.includes('task') ? rosterOf(listed) : '',
    servers: serversNote(definition, plan.mcp),
    cwd,
    scratch: join(home, 'scratch', ROOT_AGENT),
    listed: cwd,
  });
  return { system, tools };
}

/** Whether the root of a task's run needs a copy. One that can change nothing is spared it, and so sees git's history. */
function worksInCopy({ options, settings }: Plan, { readOnly, tools }: AgentDefinition): boolean {
  const canChange = options.team !== undefined || (!readOnly && tools.some((tool) => CHANGING_TOOLS.includes(tool)));
  return options.task?.isolated === true && settings.autonomy !== 'suggest' && canChange;
}

/** A subagent does no more in a browser than its parent may. */
function withinLevel({ browser }: AgentDefinition, chosen: AgentDefinition): AgentDefinition {
  return BROWSER_LEVELS.indexOf(chosen.browser) > BROWSER_LEVELS.indexOf(browser) ? { ...chosen, browser } : chosen;
}

/** Delegating is no way round being read-only, or being held to certain paths. */
export function boundBy({ readOnly, writes, workingDir }: AgentDefinition, chosen: AgentDefinition): AgentDefinition {
  // Nothing holds an MCP server to limits, so it keeps its servers only if they were named under ones as narrow.
  const withoutServers = chosen.tools.filter((tool) => tool !== 'mcp');
  if (readOnly) return asReadOnly(chosen.readOnly ? chosen : { ...chosen, tools: withoutServers });
  const bounds = boundsOf({ writes, workingDir });
  if (!bounds) return chosen;
  const isInBounds = (glob: string): boolean => bounds.includes(glob) || liesWithin(glob, bounds);
  return {
    ...chosen,
    tools: chosen.readOnly || boundsOf(chosen)?.every(isInBounds) ? chosen.tools : withoutServers,
    workingDir: chosen.workingDir ?? workingDir,
    writes: chosen.writes?.filter(isInBounds) ?? bounds,
  };
}

const boundsOf = ({ writes, workingDir }: Pick<AgentDefinition, 'writes' | 'workingDir'>): string[] | undefined =>
  writes ?? (workingDir === undefined ? undefined : [workingDir]);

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
