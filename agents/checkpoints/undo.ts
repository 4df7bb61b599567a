import type { UndoApi } from '../../shared/undo.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';
import { explained } from './problem.ts';
import type { Review } from './review.ts';

// The work behind these loads at first use, since most launches never need it.

export function createUndo(_services: Services, orchestrator: Orchestrator): UndoApi {
  function review<T>(runId: string, use: (review: Review) => Promise<T> | T): Promise<T> {
    return explained(async () => {
      const { Review } = await import('./review.ts');
      return use(await Review.of(orchestrator.run(runId)));
    });
  }
  return {
    listTurns: (runId) => review(runId, (run) => run.turns()),
    listChanges: (runId, scope = {}) => review(runId, (run) => run.changes(scope)),
    readChange: (runId, path, scope = {}) => review(runId, (run) => run.change(path, scope)),
    previewUndo: (runId, target) => review(runId, (run) => run.preview(target)),
    previewUndoFile: (runId, target, path) => review(runId, (run) => run.previewFile(target, path)),
    undo: (runId, target, choice = {}) =>
      orchestrator.whileIdle(runId, (_, journal) => review(runId, (run) => run.undo(journal, target, choice))),
  };
}
