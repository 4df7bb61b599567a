import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { clip } from '../browser/text.ts';
import { inEnglish } from '../harness/failure.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { ranked } from '../orchestrator/ranking.ts';
import type { Server } from './config.ts';
import { hasTool, isRuledOut, serversOf } from './names.ts';
import { Pool } from './pool.ts';
import { fromServer, toResult } from './result.ts';
import type { Session } from './session.ts';

const MOST_FOUND = 8;
// How long a search waits for the other servers, if one has answered.
const PATIENCE_MS = 4000;

const CONFINED =
  '[This server is in the sandbox, with no network and the workspace read-only. If it needs more, the user can add "sandbox": false to its entry.]';

const sessionOf = (server: Server, { resources }: ToolContext): Promise<Session> => resources.app.get(Pool).get(server);

/** Those that the agent has. */
async function toolsOf(server: Server, context: ToolContext): Promise<Tool[]> {
  const { definition } = context;
  const tools = await (await sessionOf(server, context)).list(context);
  return tools.filter(
    ({ name }) => hasTool(definition, server.name, name) && !isRuledOut(definition, server.name, name),
  );
}

/** Enough to call most tools without describing them. */
function signature({ name, description = '', inputSchema: { properties = {}, required = [] } }: Tool): string {
  const parameters = Object.entries(properties).map(([key, schema]) => {
    const { type, enum: choices } = Object(schema);
    const kind =
      Array.isArray(choices) && choices.length <= 6 ? choices.map((each) => JSON.stringify(each)) : [type ?? 'any'];
    return `${key}${required.includes(key) ? '' : '?'}: ${kind.flat().join('|')}`;
  });
  return `${name}(${clip(parameters.join(', '), 300)}) ${clip(description, 200)}`;
}

export async function search(query: string, context: ToolContext): Promise<ToolResult> {
  const servers = serversOf(context.definition, context.mcp);
  const answers = new Map<Server, Tool[] | string>();
  // One after another and with no hurry, since a start may need the user's answer.
  for (const server of servers)
    await (
      await sessionOf(server, context)
    )
      .wake(context)
      .catch((error: unknown) => answers.set(server, `${server.name} was not started: ${messageOf(error)}`));
  const asking = servers
    .filter((server) => !answers.has(server))
    .map(async (server) => {
      try {
        answers.set(server, await toolsOf(server, context));
      } catch (error) {
        answers.set(server, error instanceof ProblemError ? await inEnglish(error.problem) : messageOf(error));
        throw error;
      }
    });
  const enough = Promise.allSettled([Promise.any(asking), sleep(PATIENCE_MS, undefined, { ref: false })]);
  await Promise.race([Promise.allSettled(asking), enough]);
  context.signal.throwIfAborted();

  const notes: string[] = [];
  const lists = servers.flatMap((server) => {
    const answer = answers.get(server) ?? `${server.name} has not answered yet; search again later.`;
    if (typeof answer !== 'string') return [{ server: server.name, tools: answer }];
    notes.push(answer);
    return [];
  });
  const all = lists.flatMap(({ server, tools }) => tools.map((tool) => ({ ...tool, name: `${server}/${tool.name}` })));
  const found = ranked(query, all);
  if (found.length > MOST_FOUND) notes.push(`${found.length - MOST_FOUND} more match less well.`);
  if (found.length === 0 && query && all.length > 0) notes.push('None has those words, so these are all.');
  const lines =
    found.length > 0
      ? found.slice(0, MOST_FOUND).map(signature)
      : lists.map(({ server, tools }) => `${server}: ${tools.map(({ name }) => name).join(', ') || '(no tools)'}`);
  return { text: fromServer([...lines, ...notes]), view: { kind: 'matches', count: found.length || all.length } };
}

async function find(server: Server, name: string, context: ToolContext): Promise<Tool> {
  const tools = await toolsOf(server, context);
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool;
  const near = ranked(name, tools)
    .slice(0, 3)
    .map((each) => `${server.name}/${each.name}`);
  const advice = near.length > 0 ? `Perhaps: ${near.join(', ')}.` : 'Search for one.';
  throw new ToolError(`You have no tool ${server.name}/${name}.`, advice, 'invalid');
}

export async function describe(server: Server, name: string, context: ToolContext): Promise<ToolResult> {
  const { description = '', inputSchema } = await find(server, name, context);
  return { text: fromServer([description, JSON.stringify({ ...inputSchema, $schema: undefined })]) };
}

export async function call(
  server: Server,
  name: string,
  args: Record<string, unknown>,
  context: ToolContext,
): Promise<ToolResult> {
  const session = await sessionOf(server, context);
  const tool = session.tools?.find((each) => each.name === name) ?? (await find(server, name, context));
  const result = await toResult(await session.call(tool, args, context), context);
  return result.failure && session.status.isConfined ? { ...result, text: `${result.text}\n${CONFINED}` } : result;
}
