import { z } from 'zod';
import { type Caller, defineTool, ToolError } from '../harness/tool.ts';
import type { Server } from '../mcp/config.ts';
import { serversOf, splitName } from '../mcp/names.ts';

function named(whole: string | undefined, { definition, mcp }: Caller): { server: Server; tool: string } {
  const servers = serversOf(definition, mcp);
  const found = splitName(whole?.trim() ?? '', servers);
  if (found?.tool) return found;
  const advice = `Give tool as server/tool. Your servers: ${servers.map(({ name }) => name).join(', ') || 'none'}.`;
  throw new ToolError(whole ? `You have no tool ${whole}.` : 'No tool was named.', advice, 'invalid');
}

/** JSON, but a text's lines are shown as lines, behind a bar so that none can pass for another argument. */
const shown = (args: object): string =>
  JSON.stringify(args, undefined, 2).replace(/\\./g, (escape) => (escape === '\\n' ? '\n  │ ' : escape));

export const mcpTool = defineTool({
  name: 'mcp',
  input: z.object({
    action: z.enum(['search', 'describe', 'call']),
    query: z.string().optional(),
    tool: z.string().optional(),
    args: z.looseObject({}).optional(),
  }),
  keepsNulls: true,
  isOffered: ({ definition, plan }) => serversOf(definition, plan.mcp).length > 0,
  access({ action, tool: whole, args = {} }, caller) {
    if (action !== 'call') return [];
    const { server, tool } = named(whole, caller);
    return [{ kind: 'mcp', server: server.name, tool, detail: shown(args) }];
  },
  async run({ action, query = '', tool: whole, args = {} }, context) {
    const { search, describe, call } = await import('../mcp/actions.ts');
    if (action === 'search') return search(query, context);
    const { server, tool } = named(whole, context);
    return action === 'call' ? call(server, tool, args, context) : describe(server, tool, context);
  },
});
