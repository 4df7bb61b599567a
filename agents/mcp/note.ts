import type { AgentDefinition } from '../../shared/agent.ts';
import { prompt } from '../prompts.ts';
import type { Servers } from './config.ts';
import { serversOf } from './names.ts';

const MOST_CHARACTERS = 240;

/** What a system prompt says of an agent's servers. However many there are it stays small. */
export function serversNote(agent: AgentDefinition, servers: Servers): string {
  const all = serversOf(agent, servers)
    .map(({ name }) => name.replace(/\s+/g, ' '))
    .join(', ');
  const names = all.length > MOST_CHARACTERS ? `${all.slice(0, MOST_CHARACTERS).toWellFormed()}…` : all;
  return names && prompt('prompts/mcp-servers', { names });
}
