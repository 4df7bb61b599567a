import type { UndoApi } from '../../shared/undo.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Run, Services } from '../orchestrator/run.ts';

export function createUndo(_services: Services, _orchestrator: Orchestrator): UndoApi {
  return {};
}

/** Lets go of a deleted run's checkpoints and copies. */
export async function forgetRun(_run: Run): Promise<void> {}
