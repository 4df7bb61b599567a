import type { AgentDefinition } from '../../shared/agent.ts';
import { ToolError } from '../harness/tool.ts';

/** Why an agent may not propose a new agent or team, although it has the tool. */
export function creationRefusal(
  { readOnly, delegates, neverAsks }: AgentDefinition,
  saves: boolean,
): ToolError | undefined {
  if (neverAsks)
    return new ToolError('This needs approval, and you may not ask for it.', 'Use the agents that exist.', 'refused');
  if (delegates)
    return new ToolError('You may delegate only to the agents listed for you.', 'Use one of them.', 'refused');
  if (saves && readOnly)
    return new ToolError('You are read-only, so nothing can be saved.', 'Describe it in your answer.', 'refused');
  return undefined;
}
