import type { Stage } from '../orchestrator/worker.ts';

/** An agent's own copy of the workspace `from`, at `path`. */
export interface Copy {
  agentId: string;
  from: string;
  path: string;
}

export interface Merge {
  /** Relative paths that the merge changed in `from`. */
  changed: string[];
  /** Files that both changed. Nothing of either side is lost; `note` tells a model where each side is. */
  conflicts: { path: string; note: string }[];
}

/** Brings the copy level with `from`, uncommitted work included, unless it holds work that was never merged. */
export async function openCopy(_stage: Stage, _copy: Copy, _signal: AbortSignal): Promise<void> {}

/** Merges the copy's changes into `from`. Safe to call again after a crash. */
export async function mergeCopy(_stage: Stage, _copy: Copy): Promise<Merge> {
  return { changed: [], conflicts: [] };
}
