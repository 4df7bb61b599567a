import { type AgentDefinition, DEFAULT_AGENT } from '../../shared/agent.ts';
import { ProblemError } from '../../shared/problems.ts';
import { findAgent } from '../definitions/agents.ts';
import type { Plan } from '../orchestrator/plan.ts';
import { boundBy } from '../orchestrator/roster.ts';
import type { Purpose } from '../orchestrator/turn.ts';
import { prompt } from '../prompts.ts';

const ROUTING_TOOLS = ['task', 'todo', 'ask', 'generate_agent', 'generate_team'];

/** Under the single-agent switch, the run's own agent is given a team's steps to do by itself. */
export function withoutTeam(plan: Plan, purpose: Purpose): [Plan, Purpose] {
  const { draft, newTeam } = purpose;
  if (!plan.settings.singleAgent || !draft || !newTeam) return [plan, purpose];
  const { team, inputs } = newTeam;
  // A model could skip an approval, and another team may hold one.
  const gate = team.steps.find((step) => step.approve !== undefined || step.team !== undefined);
  if (gate) throw new ProblemError('singleAgentTeam', { team: team.name, step: gate.id });
  const steps = team.steps.map((step) => JSON.stringify(step)).join('\n');
  const brief = prompt('prompts/team-alone', { name: team.name, steps, inputs: JSON.stringify(inputs) });
  return [
    { ...plan, options: { ...plan.options, team: undefined } },
    { draft: { ...draft, attached: [draft.attached, brief].filter(Boolean).join('\n') } },
  ];
}

/** An agent that only routes could do nothing alone. One that may route to any agent gives way to the default one. */
export function ableAlone({ settings, agents, trial }: Plan, chosen: AgentDefinition): AgentDefinition {
  const { tools, delegates, permissions } = chosen;
  const onlyRoutes = tools.includes('task') && tools.every((tool) => ROUTING_TOOLS.includes(tool));
  const isUnbound = !trial && !delegates && !permissions;
  const standIn = settings.singleAgent && onlyRoutes && isUnbound ? findAgent(agents, DEFAULT_AGENT) : undefined;
  return standIn && !standIn.blockedBy ? boundBy(chosen, standIn) : chosen;
}
