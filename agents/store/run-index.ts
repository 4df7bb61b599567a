import type { FoundRun, RunQuery, RunScope } from '../../shared/records.ts';
import type { Spend } from '../../shared/run-view.ts';
import type { Connection } from './connection.ts';
import { RUN_COLUMNS, type RunRow, toSummary } from './store.ts';

/** What one agent spent on one model, and how its jobs and the run's turns ended, in the quarter of an hour from `at`. */
export interface TallyRow extends Spend {
  at: number;
  agentId: string;
  agent: string;
  /** Empty for an agent that has called none. */
  model: string;
  succeeded: number;
  failed: number;
  turnsSucceeded: number;
  turnsFailed: number;
}

const SPEND = `total(input) AS input, total(cache_read) AS cacheRead, total(cache_write) AS cacheWrite,
  total(output) AS output, total(cost) AS cost, total(unpriced) AS unpriced`;
const IN_SCOPE = '(@workspace IS NULL OR workspace = @workspace) AND (@kind IS NULL OR kind = @kind)';
const scopeValues = ({ workspace, kind }: RunScope): object => ({ workspace: workspace ?? null, kind: kind ?? null });
const withBoolean = <Row extends Spend>(row: Row): Row => ({ ...row, unpriced: Boolean(row.unpriced) });

/**
 * What is derived from the events so that no question has to read them all: words to search by, and sums.
 * A row of words has the rowid `search_key << 32 | seq`, which leads to its run without a join.
 */
export class RunIndex {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** The runs with events that are not indexed, latest first. The first test is spelt as in the index `unindexed_runs`. */
  behind(): string[] {
    const sql = `SELECT id FROM runs WHERE (indexed_at IS NOT updated_at OR status IN ('working', 'waiting'))
      AND indexed_seq < (SELECT max(seq) FROM events WHERE run_id = runs.id) ORDER BY updated_at DESC`;
    return this.#sql.rows<{ id: string }>(sql).map(({ id }) => id);
  }

  /** Nothing for a run that has been deleted. */
  indexedSeq(runId: string): number | undefined {
    return this.#sql.rows<{ seq: number }>('SELECT indexed_seq AS seq FROM runs WHERE id = ?', runId)[0]?.seq;
  }

  /** Each agent's name and latest model, as far as the run is indexed. */
  agentsOf(runId: string): Pick<TallyRow, 'agentId' | 'agent' | 'model'>[] {
    const sql = 'SELECT agent_id AS agentId, agent, model, max(rowid) FROM tallies WHERE run_id = ? GROUP BY agent_id';
    return this.#sql.rows(sql, runId);
  }

  /** For the events up to `seq`. Call it in the transaction that read them. */
  add(runId: string, seq: number, terms: string, tallies: TallyRow[]): void {
    this.#sql.write(
      `UPDATE runs SET indexed_seq = @seq,
        search_key = coalesce(search_key, (SELECT max(search_key) + 1 FROM runs), 1),
        indexed_at = iif(owner_pid IS NULL AND @seq = (SELECT max(seq) FROM events WHERE run_id = @runId), updated_at, NULL)
      WHERE id = @runId`,
      { runId, seq },
    );
    const words = 'INSERT INTO run_words (rowid, terms) SELECT search_key << 32 | ?, ? FROM runs WHERE id = ?';
    if (terms) this.#sql.write(words, seq, terms, runId);
    for (const tally of tallies) {
      this.#sql.write(
        `INSERT INTO tallies VALUES (@runId, @at, @agentId, @agent, @model, @input, @cacheRead, @cacheWrite, @output,
          @cost, @unpriced, @succeeded, @failed, @turnsSucceeded, @turnsFailed)`,
        { ...tally, runId, unpriced: Number(tally.unpriced) },
      );
    }
  }

  /** Runs that hold every one of `words`: in the title, as the start of the id, or by its `match` in the index. */
  search(query: RunQuery, words: { text: string; match?: string }[]): { runs: FoundRun[]; total: number } {
    const holds = words.map(
      ({ match }, at) => `AND (instr(lower(title), @text${at}) OR (length(@text${at}) > 5 AND instr(id, @text${at}) = 1)
        ${match ? `OR search_key IN (SELECT rowid >> 32 FROM run_words(@match${at}))` : ''})`,
    );
    const values = words.flatMap(({ text, match }, at) => [
      [`text${at}`, text],
      [`match${at}`, match],
    ]);
    const rows = this.#sql.rows<RunRow & { total: number }>(
      `WITH found AS MATERIALIZED (
        SELECT rowid AS row, updated_at AS at FROM runs WHERE ${IN_SCOPE} ${holds.join(' ')} AND (@status IS NULL
          OR @status = iif(id IN (SELECT value FROM json_each(@abandoned)), 'interrupted', status)))
      SELECT ${RUN_COLUMNS}, (SELECT count(*) FROM found) AS total FROM runs
      WHERE rowid IN (SELECT row FROM found ORDER BY at DESC, row DESC LIMIT @limit) ORDER BY updated_at DESC, rowid DESC`,
      {
        ...scopeValues(query),
        ...Object.fromEntries(values),
        status: query.status ?? null,
        abandoned: JSON.stringify(query.status ? this.#abandoned() : []),
        limit: query.limit ?? 100,
      },
    );
    const spendOf = (runId: string): Spend[] =>
      this.#sql.rows<Spend>(`SELECT ${SPEND} FROM tallies WHERE run_id = ?`, runId).map(withBoolean);
    const runs = rows.flatMap((row) => spendOf(row.id).map((spend) => ({ ...toSummary(row), spend })));
    return { runs, total: rows[0]?.total ?? 0 };
  }

  workspaces(): string[] {
    const sql = 'SELECT workspace FROM runs GROUP BY workspace ORDER BY max(updated_at) DESC';
    return this.#sql.rows<{ workspace: string }>(sql).map(({ workspace }) => workspace);
  }

  /** The sums for each agent and model from one time up to another. */
  sums(from: number, to: number, scope: RunScope): Omit<TallyRow, 'at' | 'agentId'>[] {
    const narrowed = scope.workspace ?? scope.kind;
    const sql = `SELECT agent, model, ${SPEND}, total(succeeded) AS succeeded, total(failed) AS failed,
        total(turns_succeeded) AS turnsSucceeded, total(turns_failed) AS turnsFailed
      FROM tallies WHERE at >= @from AND at < @to
        ${narrowed ? `AND EXISTS (SELECT 1 FROM runs WHERE id = run_id AND ${IN_SCOPE})` : ''} GROUP BY agent, model`;
    return this.#sql.rows<TallyRow>(sql, { from, to, ...scopeValues(scope) }).map(withBoolean);
  }

  /** On record as at work, though their process has gone. */
  #abandoned(): string[] {
    const rows = this.#sql.rows<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE status IN ('working', 'waiting')`);
    return rows.flatMap((row) => (toSummary(row).status === 'interrupted' ? row.id : []));
  }
}
