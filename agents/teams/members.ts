import type { AgentDefinition } from '../../shared/agent.ts';
import type { Team } from '../../shared/teams/schema.ts';
import { toolsAmong } from '../definitions/tool-names.ts';
import { findAgent } from '../definitions/agents.ts';

/** An agent file comes before a member of the same name, so that its restrictions hold. */
export function agentOfStep(team: Team, name: string, agents: AgentDefinition[]): AgentDefinition | undefined {
  const member = Object.hasOwn(team.agents, name) ? team.agents[name] : undefined;
  const filed = findAgent(agents, name);
  if (filed || !member) return filed;
  const { file, source } = team;
  const tools = toolsAmong(new Set(member.tools.map((tool) => tool.toLowerCase())));
  return { ...member, name, file, source, tools, readOnly: false, browser: member.browser ?? 'type', warnings: [] };
}
