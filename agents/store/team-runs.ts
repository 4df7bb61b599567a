import type { Connection } from './connection.ts';

const MOST_STARTS = 50;
const MOST_PASSES = 10;

// The test of `type` is spelt as in the index, or SQLite would not use that.
const FROM = `FROM events JOIN runs ON runs.id = run_id
  WHERE type IN ('team.started', 'team.ended') AND type = ? AND workspace = ?`;

/** The earlier runs of a workspace's teams, latest first. */
export class TeamRuns {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  starts(workspace: string, name: string): { runId: string; teamId: string; at: number }[] {
    const sql = `SELECT run_id AS runId, body ->> 'teamId' AS teamId, at ${FROM}
      AND body ->> '$.team.name' = ? ORDER BY at DESC LIMIT ${MOST_STARTS}`;
    return this.#sql.rows(sql, 'team.started', workspace, name);
  }

  passes(workspace: string, name: string): { ms: number; cost: number | null }[] {
    const sql = `SELECT body ->> 'ms' AS ms, body ->> 'cost' AS cost ${FROM}
      AND body ->> 'name' = ? AND body ->> 'status' = 'passed' ORDER BY at DESC LIMIT ${MOST_PASSES}`;
    return this.#sql.rows(sql, 'team.ended', workspace, name);
  }
}
