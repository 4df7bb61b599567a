import type { Retention } from '../../shared/settings.ts';
import type { UndoEvent } from '../../shared/undo.ts';
import type { Connection } from './connection.ts';
import { hasLiveOwner, RUN_COLUMNS, type RunRow } from './store.ts';

const DAY_MS = 86_400_000;

/** The one place that says which runs retention deletes. */
const EXPIRED = `SELECT ${RUN_COLUMNS} FROM runs
  WHERE updated_at < max(@before, coalesce((SELECT updated_at FROM runs ORDER BY updated_at DESC LIMIT @counts OFFSET @kept - 1), 0))
    AND status NOT IN ('working', 'waiting')
    AND id NOT IN (SELECT run_id FROM inbox)
    AND NOT EXISTS (SELECT 1 FROM jobs WHERE run_id = runs.id AND ended_at IS NULL)`;

/** A deleted run whose files, or whose traces in the database, are yet to be wiped. A trigger notes each. */
export interface Erasure {
  runId: string;
  workspace: string;
}

/** Which runs are to go, and what is left to do for those that have gone. */
export class Erasures {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  expired({ days, runs }: Retention, now: number): RunRow[] {
    const limits = { before: days ? now - days * DAY_MS : 0, counts: runs ? 1 : 0, kept: runs ?? 1 };
    return this.#sql.rows<RunRow>(EXPIRED, limits).filter((run) => !hasLiveOwner(run));
  }

  /** Whether it was deleted, which it is not if anyone has taken it up since it was read. */
  deleteIfUnchanged({ id, updatedAt }: RunRow): boolean {
    const sql = 'DELETE FROM runs WHERE id = ? AND updated_at = ? RETURNING id';
    return this.#sql.transaction(() => this.#sql.rows(sql, id, updatedAt).length > 0);
  }

  /** `stage` is what is left to wipe. */
  pending(stage: 'files' | 'pages'): Erasure[] {
    return this.#sql.rows('SELECT run_id AS runId, workspace FROM erasures WHERE stage = ?', stage);
  }

  finish(stage: 'files' | 'pages', erasures: Erasure[]): void {
    const sql = 'DELETE FROM erasures WHERE stage = ? AND run_id IN (SELECT value FROM json_each(?))';
    this.#sql.write(sql, stage, JSON.stringify(erasures.map(({ runId }) => runId)));
  }

  /** The runs that some process is adding to, in every folder. */
  claimed(): RunRow[] {
    return this.#sql.rows<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE owner_pid IS NOT NULL`).filter(hasLiveOwner);
  }

  runsIn(workspace: string, since = 0): string[] {
    const sql = 'SELECT id FROM runs WHERE workspace = ? AND updated_at >= ?';
    return this.#sql.rows<{ id: string }>(sql, workspace, since).map(({ id }) => id);
  }

  /** The events that name objects of the checkpoints. The test of `type` is spelt as in the index `checkpoint_events`. */
  checkpointsOf(runId: string): UndoEvent[] {
    const sql = `SELECT body FROM events INDEXED BY checkpoint_events WHERE run_id = ?
      AND type IN ('checkpoint.taken', 'checkpoint.changed', 'checkpoint.copy', 'undo.applied')`;
    return this.#sql.rows<{ body: string }>(sql, runId).map(({ body }) => JSON.parse(body));
  }
}
