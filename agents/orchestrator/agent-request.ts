// The parts of a request that follow from its agent: the same when it is sent and when it is rebuilt from the record.
import type { AgentDefinition } from '../../shared/agent.ts';

/** `position` is the agent's among those of the run. */
export const cacheKeyOf = (runId: string, position: number): string => `${runId}-${position}`;

/** Going on without its screenshots, an agent would click blindly. */
export const needsImages = ({ model, tools }: AgentDefinition): boolean =>
  model === 'vision' || tools.includes('computer');
