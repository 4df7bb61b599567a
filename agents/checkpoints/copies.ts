import type { Merge } from '../../shared/undo.ts';
import type { Stage } from '../orchestrator/stage.ts';
import { explained } from './problem.ts';

/** An agent's own copy of the workspace `from`, at `path`. */
export interface Copy {
  agentId: string;
  from: string;
  path: string;
}

/** Brings the copy level with `from`, uncommitted work included, unless it holds work that was never merged. */
export async function openCopy(stage: Stage, copy: Copy, signal: AbortSignal): Promise<void> {
  const { Worktree } = await import('./worktree.ts');
  try {
    await explained(() => new Worktree(stage, copy).open(signal));
  } catch (error) {
    // The agent is stopped as well, and ends as such without having used the copy.
    if (!signal.aborted) throw error;
  }
}

/** Merges the copy's changes into `from`. Safe to call again after a crash. */
export async function mergeCopy(stage: Stage, copy: Copy): Promise<Merge> {
  const { Worktree } = await import('./worktree.ts');
  return explained(() => new Worktree(stage, copy).merge(stage.checkpoints));
}

/** What has changed in the copy at `path`, and is yet to be merged. */
export async function changedInCopy(stage: Stage, path: string): Promise<string[]> {
  const { Worktree } = await import('./worktree.ts');
  const agents = [...stage.journal.agents.values()];
  const owner = agents.find(({ copy }) => copy === path);
  const from = agents.find(({ agentId }) => agentId === owner?.parentId)?.copy ?? stage.run.workspace;
  return owner ? explained(() => new Worktree(stage, { agentId: owner.agentId, from, path }).changed()) : [];
}
