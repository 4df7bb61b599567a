import { join } from 'node:path';
import type { AgentCreated } from '../../shared/events.ts';
import type { TurnCheckpoints } from '../checkpoints/turn-checkpoints.ts';
import { realPath } from '../files/real-path.ts';
import type { Budget } from './budget.ts';
import type { Journal } from './journal.ts';
import type { Owners } from './owners.ts';
import type { Plan } from './plan.ts';
import type { Run } from './run.ts';

/** What all the agents of one turn share. */
export interface Stage {
  run: Run;
  journal: Journal;
  plan: Plan;
  checkpoints: TurnCheckpoints;
  budget: Budget;
  owners: Owners;
  stop(): void;
}

export function placesOf(
  run: Run,
  { agentId, definition, copy }: Pick<AgentCreated, 'agentId' | 'definition' | 'copy'>,
): { workspace: string; cwd: string; scratch: string } {
  const workspace = copy ?? run.workspace;
  return { workspace, cwd: realPath(workspace, definition.workingDir ?? '.'), scratch: join(run.scratch, agentId) };
}
