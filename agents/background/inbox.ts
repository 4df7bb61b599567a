import { ProblemError } from '../../shared/problems.ts';
import type { TaskDesk } from '../../shared/tasks/api.ts';
import type { Worktree } from '../checkpoints/worktree.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { dropResult, withOwnCopy } from '../orchestrator/held.ts';
import { Journal } from '../orchestrator/journal.ts';
import type { Office } from './office.ts';

export function createInbox(office: Office): Pick<TaskDesk, 'listHeld' | 'readHeld' | 'applyHeld' | 'dropHeld'> {
  const { store, orchestrator, bell } = office;

  function requireHeld(runId: string): void {
    if (!store.tasks.inbox().some((entry) => entry.runId === runId)) throw new ProblemError('resultGone');
  }

  function review<T>(runId: string, use: (copy: Worktree) => Promise<T>): Promise<T | undefined> {
    requireHeld(runId);
    const run = orchestrator.run(runId);
    workspaceFolder(run.workspace);
    return withOwnCopy({ run, journal: new Journal(runId, office) }, use);
  }

  return {
    listHeld: async (runId) => ({
      files: (await review(runId, (copy) => copy.preview())) ?? [],
      outcome: store
        .readEvents(runId)
        .filter((event) => event.type === 'turn.ended')
        .findLast(({ text, problem }) => text || problem),
    }),
    readHeld: async (runId, path) => review(runId, (copy) => copy.diff(path)),
    async applyHeld(runId) {
      requireHeld(runId);
      const { problem } = await (await orchestrator.applyHeld(runId)).ended;
      bell.ring();
      if (problem) throw new ProblemError(problem.code, problem.params);
      const { merge } = store.readEvents(runId).findLast((event) => event.type === 'checkpoint.copy') ?? {};
      return {
        changed: merge?.changed ?? [],
        conflicts: merge?.conflicts.map(({ path, theirs }) => ({ path, theirs })) ?? [],
      };
    },
    async dropHeld(runId) {
      requireHeld(runId);
      await orchestrator.whileIdle(runId, (run, journal) => dropResult({ run, journal }));
      bell.ring();
    },
  };
}
