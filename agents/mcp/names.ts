import type { AgentDefinition } from '../../shared/agent.ts';
import { matchesWildcard } from '../files/wildcard.ts';
import { canStart, type Server, type Servers } from './config.ts';

export type McpRights = Pick<AgentDefinition, 'mcpServers' | 'mcpTools' | 'readOnly' | 'writes' | 'workingDir'>;

/** Other tools put an underscore for each character that a model's API refuses. */
const spellings = (name: string): string[] => [name, name.replace(/[^\w-]/g, '_')];

/** How Claude Code, Copilot and OpenCode begin the name of a server's tool. */
const prefixesOf = (server: string): string[] =>
  spellings(server.toLowerCase()).flatMap((name) => [`mcp__${name}__`, `${name}/`, `${name}_`]);

/** Whether a pattern covers this tool or, with none, all of the server's. */
export function coversTool(pattern: string, server: string, tool = ''): boolean {
  const lower = pattern.toLowerCase();
  const tools = spellings(tool.toLowerCase());
  return prefixesOf(server).some(
    (prefix) => `${lower}__` === prefix || tools.some((name) => matchesWildcard(lower, prefix + name)),
  );
}

/** Whether a pattern covers any tool that the server might have. */
export const isAboutServer = (pattern: string, server: string): boolean =>
  coversTool(pattern, server) || prefixesOf(server).some((prefix) => pattern.toLowerCase().startsWith(prefix));

/** Whether an agent has this tool or, with none, any of the server's. One that names some has those alone. */
export function hasTool(agent: McpRights, server: string, tool?: string): boolean {
  const { mcpServers = [], mcpTools = [] } = agent;
  const patterns = mcpTools.filter((pattern) => isAboutServer(pattern, server));
  if (patterns.length > 0) return tool === undefined || patterns.some((pattern) => coversTool(pattern, server, tool));
  if (agent.mcpServers || agent.mcpTools)
    return mcpServers.some((name) => matchesWildcard(name.toLowerCase(), server.toLowerCase()));
  // Nothing could hold a server to these limits.
  return !agent.readOnly && !agent.writes && !agent.workingDir;
}

/** Whether its ordered rules refuse this tool or, with none, every tool that the server might have. */
export function isRuledOut({ rules = [] }: Pick<AgentDefinition, 'rules'>, server: string, tool?: string): boolean {
  return rules.some(({ on, patterns }) => {
    const last = patterns.findLast(
      ({ match, action }) =>
        coversTool(match, server, tool) || (!tool && action !== 'deny' && isAboutServer(match, server)),
    );
    return on === 'mcp' && last?.action === 'deny';
  });
}

export const serversOf = (agent: AgentDefinition, servers: Servers): Server[] =>
  agent.tools.includes('mcp')
    ? servers
        .current()
        .filter((server) => canStart(server) && hasTool(agent, server.name) && !isRuledOut(agent, server.name))
    : [];

/** From `server/tool` or `mcp__server__tool`. Either part may itself hold the separator. */
export function splitName<T extends { name: string }>(
  whole: string,
  servers: T[],
): { server: T; tool: string } | undefined {
  for (const server of servers.toSorted((a, b) => b.name.length - a.name.length)) {
    const prefix = [`${server.name}/`, `mcp__${server.name}__`].find((start) => whole.startsWith(start));
    if (prefix || whole === server.name) return { server, tool: whole.slice((prefix ?? whole).length) };
  }
  return undefined;
}
