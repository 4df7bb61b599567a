import type { Outcome } from '../../shared/events.ts';
import type { Merge } from '../../shared/undo.ts';
import { mergeCopy, openCopy } from '../checkpoints/copies.ts';
import type { Report } from '../harness/tool.ts';
import { isWordless } from '../loop/report.ts';
import type { Crew, Job } from './crew.ts';
import type { Journal } from './journal.ts';
import type { Stage } from './stage.ts';

export interface HandedBack {
  outcome: Outcome;
  changedFiles: string[];
  conflicts: Merge['conflicts'];
  /** It said nothing and changed nothing. */
  empty: boolean;
}

/**
 * Has a subagent do its job, in its own copy if it has one, and takes the work back. `earlier` is how it ended before
 * a crash, which leaves only the taking back to do.
 */
export async function handOver(
  stage: Stage,
  crew: Crew,
  job: Job,
  { since, earlier }: { since: number; earlier?: Outcome },
): Promise<HandedBack> {
  const { agentId, parentId = '', definition, copy: path } = job.agent;
  const from = stage.journal.agents.get(parentId)?.copy ?? stage.run.workspace;
  const copy = definition.isolation && path ? { agentId, from, path } : undefined;
  const outcome =
    earlier ?? (await crew.employ({ ...job, prepare: copy && ((signal) => openCopy(stage, copy, signal)) }));

  const wordless = isWordless(outcome);
  const merge = copy && (outcome.status === 'done' || wordless) ? await mergeCopy(stage, copy) : undefined;
  // What is still in a copy has changed nothing that the parent can see.
  const changedFiles = copy ? (merge?.changed ?? []) : await changedUnder(stage, agentId, since);
  const conflicts = merge?.conflicts ?? [];
  const empty = wordless && changedFiles.length === 0 && conflicts.length === 0;
  return { outcome: wordless && !empty ? { status: 'done', text: '' } : outcome, changedFiles, conflicts, empty };
}

/** What an agent and those below it have changed since the event `seq`. */
export function changedUnder({ journal, checkpoints }: Stage, agentId: string, seq: number): Promise<string[]> {
  const family = new Set([agentId]);
  for (const id of family) for (const child of journal.viewOf(id).childIds) family.add(child);
  return checkpoints.changedBy([...family], seq);
}

/** An agent that made no call that worked has verified nothing, whatever it says. */
export const hasLooked = (journal: Journal, agentId: string, since = 0): boolean =>
  journal
    .viewOf(agentId)
    .items.some(
      (item) =>
        item.kind === 'tool' &&
        item.result &&
        !item.result.failure &&
        item.result.view?.kind !== 'todo' &&
        (item.endedSeq ?? 0) > since,
    );

export function wholeReport(text: string, status: Outcome['status'] = 'done'): Report {
  return { status, text, isWhole: true, agentId: '', changedFiles: [], conflicts: [], facts: [], empty: false };
}
