import type { AgentDefinition } from '../../../shared/agent.ts';
import type { Servers } from '../../mcp/config.ts';
import { isAboutServer, serversOf, splitName } from '../../mcp/names.ts';
import type { Probe } from './probe.ts';

/** A line for each server that it has, or for each tool that it names of one. */
export function mcpProbes(agent: AgentDefinition, servers: Servers): Probe[] {
  const ruled = (agent.rules ?? []).flatMap(({ on, patterns }) =>
    on === 'mcp' ? patterns.map(({ match }) => match) : [],
  );
  return serversOf(agent, servers).flatMap(({ name: server }) => {
    const toolsIn = (patterns: string[] = []): string[] =>
      patterns
        .filter((pattern) => pattern !== '*' && isAboutServer(pattern, server))
        .map((pattern) => (splitName(pattern, [{ name: server }])?.tool ?? pattern.slice(server.length + 1)) || '*');
    const named = toolsIn(agent.mcpTools);
    return [...new Set([...(named.length > 0 ? named : ['*']), ...toolsIn(ruled)])].map((tool): Probe => ({
      what: 'mcp',
      detail: `${server}/${tool}`,
      ways: [{ tools: ['mcp'], access: { kind: 'mcp', server, tool } }],
    }));
  });
}
