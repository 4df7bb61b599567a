import type { DiffView } from '../../shared/results.ts';
import type {
  ChangedFile,
  ChangeScope,
  TurnChanges,
  UndoChoice,
  UndoPreview,
  UndoResult,
  UndoTarget,
} from '../../shared/undo.ts';
import type { Journal } from '../orchestrator/journal.ts';
import type { Run } from '../orchestrator/run.ts';
import { listChanges, listTurns, readChange, standingPaths, viewOf } from './changes.ts';
import { History, type Progress, recordCheckpoint } from './history.ts';
import { recoverTurns } from './recovery.ts';
import { Repository } from './repository.ts';
import { carryOut, planUndo, previewOf } from './reversal.ts';
import { Contents } from './versions.ts';

/** A run's changes as they stand at one moment. Only `undo` records anything. */
export class Review {
  readonly #contents: Contents;
  readonly #history: History;
  readonly #recovered: Progress[];

  static async of(run: Run): Promise<Review> {
    const { store } = run.services;
    const contents = new Contents(new Repository(run));
    const events = store.readEvents(run.id);
    const last = events.findLast(({ type }) => type === 'turn.started' || type === 'turn.ended');
    const isAtWork = last?.type === 'turn.started' && store.getRun(run.id).status !== 'interrupted';
    // A turn under way will close its checkpoints itself.
    const settled = isAtWork ? events.filter((event) => !('turn' in event && event.turn === last.seq)) : events;
    const recovered = await recoverTurns(contents, settled);
    return new Review(contents, new History(events, recovered), recovered);
  }

  private constructor(contents: Contents, history: History, recovered: Progress[]) {
    this.#contents = contents;
    this.#history = history;
    this.#recovered = recovered;
  }

  turns(): { turns: TurnChanges[]; canRedo: boolean } {
    return { turns: listTurns(this.#history), canRedo: this.#history.redoable !== undefined };
  }

  changes(scope: ChangeScope): Promise<ChangedFile[]> {
    return listChanges(this.#contents, this.#history, scope);
  }

  change(path: string, scope: ChangeScope): Promise<DiffView | undefined> {
    return readChange(this.#contents, this.#history, path, scope);
  }

  changedBy(agentIds: string[], seq: number): string[] {
    return standingPaths(this.#history, agentIds, seq);
  }

  async preview(target: UndoTarget): Promise<UndoPreview> {
    return previewOf(await planUndo(this.#contents, this.#history, target));
  }

  async previewFile(target: UndoTarget, path: string): Promise<DiffView | undefined> {
    const [file] = (await planUndo(this.#contents, this.#history, target, path)).files;
    return file && viewOf(this.#contents, file);
  }

  async undo(journal: Journal, target: UndoTarget, choice: UndoChoice): Promise<UndoResult> {
    for (const progress of this.#recovered) await recordCheckpoint(journal, progress);
    return carryOut(this.#contents, journal, await planUndo(this.#contents, this.#history, target), choice);
  }
}
