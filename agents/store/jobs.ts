import type { Answer } from '../../shared/requests.ts';
import type { Job } from '../../shared/tasks/api.ts';
import type { Connection } from './connection.ts';

export interface StoredJob extends Job {
  /** For the model: what set it off. */
  occasion?: string;
  /** While this process lives, no other starts the job or its next cycle. */
  owner?: number;
  claimedAt?: number;
  /** How often its current cycle has been taken up after its process ended. */
  resumes: number;
}

/** What one process asks of whichever has the job's run. */
export type Order = { kind: 'stop' } | { kind: 'answer'; requestId: string; answer: Answer };

const JOB = `json_patch('{}', json_object('id', id, 'taskId', task_id, 'state', state, 'cause', cause,
  'occasion', occasion, 'notBefore', not_before, 'runId', run_id, 'owner', owner_pid, 'claimedAt', claimed_at,
  'cycles', cycles, 'resumes', resumes, 'endedAt', ended_at, 'problem', json(problem),
  'calledModel', json(iif(called_model, 'true', 'false')), 'dollars', dollars)) AS job`;

/** The queue of tasks, and its past. Unique indexes allow a task one job in the queue and one under way. */
export class JobTable {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** If one is queued already, that one stands for both. Returns it. */
  enqueue({
    taskId,
    cause,
    notBefore,
    occasion,
  }: Pick<StoredJob, 'taskId' | 'cause' | 'notBefore' | 'occasion'>): number {
    const sql = `INSERT INTO jobs (task_id, state, cause, not_before, occasion) VALUES (?, 'queued', ?, ?, ?)
      ON CONFLICT (task_id) WHERE state = 'queued' DO UPDATE SET
        not_before = min(not_before, excluded.not_before),
        cause = iif(excluded.cause = 'manual', 'manual', cause),
        occasion = nullif(substr(concat_ws(char(10), occasion, excluded.occasion), -8000), '')
      RETURNING id`;
    return this.#sql.rows<{ id: number }>(sql, taskId, cause, notBefore, occasion)[0]?.id ?? 0;
  }

  /** Those that have not ended, oldest first. */
  open(): StoredJob[] {
    return this.#read('WHERE ended_at IS NULL ORDER BY id');
  }

  find(id: number): StoredJob | undefined {
    return this.#read('WHERE id = ?', id)[0];
  }

  /** The one that has been started and has not ended. */
  active(taskId: number): StoredJob | undefined {
    return this.#read("WHERE task_id = ? AND ended_at IS NULL AND state != 'queued'", taskId)[0];
  }

  ofRun(runId: string): StoredJob | undefined {
    return this.#read('WHERE run_id = ?', runId)[0];
  }

  ended(taskId: number, most: number): StoredJob[] {
    return this.#read('WHERE task_id = ? AND ended_at IS NOT NULL ORDER BY id DESC LIMIT ?', taskId, most);
  }

  /** The runs of a task that have done anything since `time`. */
  runsSince(taskId: number, time: number): string[] {
    const sql = 'SELECT run_id FROM jobs JOIN runs ON runs.id = run_id WHERE task_id = ? AND updated_at >= ?';
    return this.#sql.rows<{ run_id: string }>(sql, taskId, time).map((row) => row.run_id);
  }

  update(id: number, change: Partial<StoredJob>): void {
    this.#sql.transaction(() => {
      const job = { ...this.find(id), ...change };
      this.#sql.write(
        `UPDATE jobs SET state = ?, not_before = ?, run_id = ?, owner_pid = ?, claimed_at = ?, cycles = ?, resumes = ?,
          ended_at = ?, problem = ?, called_model = ?, dollars = ? WHERE id = ?`,
        job.state,
        job.notBefore,
        job.runId,
        job.owner,
        job.claimedAt,
        job.cycles,
        job.resumes,
        job.endedAt,
        JSON.stringify(job.problem),
        Number(job.calledModel),
        job.dollars,
        id,
      );
      if (job.endedAt === undefined) return;
      this.takeOrders(id);
      // It can hold another run's report, which must not outlive that run.
      this.#sql.write('UPDATE jobs SET occasion = NULL WHERE id = ?', id);
    });
  }

  unqueue(taskId: number): void {
    this.#sql.write("DELETE FROM jobs WHERE task_id = ? AND state = 'queued'", taskId);
  }

  order(id: number, order: Order): void {
    this.#sql.write('INSERT INTO job_orders (job_id, body) VALUES (?, ?)', id, JSON.stringify(order));
  }

  takeOrders(id: number): Order[] {
    const rows = this.#sql.rows<{ body: string }>('DELETE FROM job_orders WHERE job_id = ? RETURNING body', id);
    return rows.map(({ body }): Order => JSON.parse(body));
  }

  #read(rest: string, ...values: unknown[]): StoredJob[] {
    const rows = this.#sql.rows<{ job: string }>(`SELECT ${JOB} FROM jobs ${rest}`, ...values);
    return rows.map(({ job }): StoredJob => JSON.parse(job));
  }
}
