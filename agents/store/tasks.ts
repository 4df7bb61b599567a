import { ProblemError } from '../../shared/problems.ts';
import type { InboxEntry, Task } from '../../shared/tasks/api.ts';
import { nameKey, type TaskSpec } from '../../shared/tasks/spec.ts';
import type { Connection } from './connection.ts';

export interface StoredTask extends Task {
  /** How far its trigger has got: the last commit, or the time of the last change to a file. */
  seen?: string;
}

type Standing = Omit<StoredTask, 'id' | 'spec'>;

// SQLite builds the objects, and `json_patch` leaves out what is null.
const TASK = `json_patch('{}', json_object('id', id, 'enabled', json(iif(enabled, 'true', 'false')), 'dueAt', due_at,
  'seen', seen, 'failures', failures, 'backOffUntil', back_off_until, 'blockedBy', json(blocked_by))) AS standing, spec`;

/** Tasks, the results that wait in their inbox, and whether they are paused. */
export class TaskTables {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  list(): StoredTask[] {
    return this.#read('ORDER BY name_key');
  }

  find(id: number): StoredTask | undefined {
    return this.#read('WHERE id = ?', id)[0];
  }

  get(id: number): StoredTask {
    const task = this.find(id);
    if (!task) throw new ProblemError('taskGone');
    return task;
  }

  save(spec: TaskSpec, id?: number): number {
    const sql = `INSERT INTO tasks (id, name_key, spec) VALUES (?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET name_key = excluded.name_key, spec = excluded.spec RETURNING id`;
    return this.#sql.rows<{ id: number }>(sql, id, nameKey(spec.name), JSON.stringify(spec))[0]?.id ?? 0;
  }

  update(id: number, change: Partial<Standing>): void {
    this.#sql.transaction(() => {
      const { enabled, dueAt, seen, failures, backOffUntil, blockedBy } = { ...this.get(id), ...change };
      const sql =
        'UPDATE tasks SET enabled = ?, due_at = ?, seen = ?, failures = ?, back_off_until = ?, blocked_by = ? WHERE id = ?';
      this.#sql.write(sql, Number(enabled), dueAt, seen, failures, backOffUntil, JSON.stringify(blockedBy), id);
    });
  }

  delete(id: number): void {
    this.#sql.write('DELETE FROM tasks WHERE id = ?', id);
  }

  get paused(): boolean {
    return this.#sql.rows("SELECT 1 FROM switches WHERE name = 'tasks.paused'").length > 0;
  }

  set paused(paused: boolean) {
    this.#sql.write(
      paused
        ? "INSERT OR IGNORE INTO switches VALUES ('tasks.paused')"
        : "DELETE FROM switches WHERE name = 'tasks.paused'",
    );
  }

  /** Latest first. */
  inbox(): InboxEntry[] {
    return this.#sql.rows(
      'SELECT run_id AS runId, at, files, workspace, title FROM inbox JOIN runs ON id = run_id ORDER BY at DESC',
    );
  }

  /** With no files, the run leaves the inbox. */
  hold(runId: string, files: number): void {
    if (files > 0) this.#sql.write('INSERT OR REPLACE INTO inbox VALUES (?, ?, ?)', runId, Date.now(), files);
    else this.#sql.write('DELETE FROM inbox WHERE run_id = ?', runId);
  }

  hasHeldResult(id: number): boolean {
    return this.#sql.rows('SELECT 1 FROM inbox JOIN jobs USING (run_id) WHERE task_id = ?', id).length > 0;
  }

  #read(rest: string, ...values: unknown[]): StoredTask[] {
    const rows = this.#sql.rows<{ standing: string; spec: string }>(`SELECT ${TASK} FROM tasks ${rest}`, ...values);
    return rows.map(({ standing, spec }): StoredTask => ({ ...JSON.parse(standing), spec: JSON.parse(spec) }));
  }
}
