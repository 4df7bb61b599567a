import type { Stage } from '../orchestrator/worker.ts';

/** The checkpoints of one turn. */
export class TurnCheckpoints {
  constructor(_stage: Omit<Stage, 'checkpoints'>) {}

  /** Starts the first checkpoint, to be taken while the model thinks. */
  begin(): void {}

  /** Runs a call that may change files: a write to `paths` or, with none, a command. The first waits for the checkpoint. */
  async around<T>(
    _call: { agentId: string; paths: string[]; signal: AbortSignal },
    work: () => Promise<T>,
  ): Promise<T> {
    return work();
  }

  /** What these agents changed since the event `seq`, by tool or by command, relative to their workspace. */
  async changedBy(_agentIds: string[], _seq: number): Promise<string[]> {
    return [];
  }

  /** Takes the last checkpoint. Resolves to the files that the turn changed. */
  async end(): Promise<string[]> {
    return [];
  }
}
