import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { RunSummary } from '../../shared/engine-api.ts';
import type { EventBody, RunEvent } from '../../shared/events.ts';
import type { ImageRef } from '../../shared/messages.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Picture } from '../files/images.ts';
import type { Setup } from '../models/wire.ts';
import { Connection } from './connection.ts';
import { JobTable } from './jobs.ts';
import { Memories } from './memories.ts';
import { isAlive } from './owner.ts';
import { Rights } from './rights.ts';
import { TaskTables } from './tasks.ts';
import { TeamRuns } from './team-runs.ts';

export type RunRow = RunSummary & { owner: number | null };

export const RUN_COLUMNS = 'id, workspace, title, kind, status, updated_at AS updatedAt, owner_pid AS owner';

/** Runs, their events and their images. The app and the CLI may have it open at once. */
export class Store {
  readonly rights: Rights;
  readonly teams: TeamRuns;
  readonly tasks: TaskTables;
  readonly jobs: JobTable;
  readonly memories: Memories;
  readonly #sql: Connection;

  constructor(file: string) {
    this.#sql = new Connection(file);
    this.rights = new Rights(this.#sql);
    this.teams = new TeamRuns(this.#sql);
    this.tasks = new TaskTables(this.#sql);
    this.jobs = new JobTable(this.#sql);
    this.memories = new Memories(this.#sql);
  }

  /** For the queries that load only when they are needed. */
  get connection(): Connection {
    return this.#sql;
  }

  /** All that `work` writes is stored, or none of it. */
  atomically<T>(work: () => T): T {
    return this.#sql.transaction(work);
  }

  touchWorkspace(path: string): void {
    this.#sql.write('INSERT OR REPLACE INTO workspaces VALUES (?, ?)', path, Date.now());
  }

  recentWorkspaces(): string[] {
    const sql = 'SELECT path FROM workspaces ORDER BY opened_at DESC, rowid DESC LIMIT 20';
    return this.#sql.rows<{ path: string }>(sql).map(({ path }) => path);
  }

  /** The new run is owned by this process. */
  createRun(workspace: string, title: string, kind: RunSummary['kind']): string {
    const id = randomBytes(6).toString('hex');
    const now = Date.now();
    this.#sql.write(
      'INSERT INTO runs (id, workspace, title, status, created_at, updated_at, owner_pid, kind) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      id,
      workspace,
      title,
      'working',
      now,
      now,
      process.pid,
      kind,
    );
    return id;
  }

  listRuns(workspace: string): RunSummary[] {
    const sql = `SELECT ${RUN_COLUMNS} FROM runs WHERE workspace = ? ORDER BY updated_at DESC, rowid DESC`;
    return this.#sql.rows<RunRow>(sql, workspace).map(toSummary);
  }

  /** What a list of chats shows: none of the many runs of tasks, unless it is `shown` or needs the user. */
  listChats(workspace: string, shown = ''): RunSummary[] {
    const sql = `SELECT ${RUN_COLUMNS} FROM runs WHERE workspace = ? AND kind != 'trial'
      AND (kind = 'chat' OR status = 'waiting' OR id = ?) ORDER BY updated_at DESC, rowid DESC`;
    return this.#sql.rows<RunRow>(sql, workspace, shown).map(toSummary);
  }

  getRun(id: string): RunSummary {
    return toSummary(this.#run(id));
  }

  /** Makes this process the only one that may add to the run. A dead owner's run is taken over. */
  claimRun(id: string): void {
    this.atomically(() => {
      const run = this.#run(id);
      if (run.owner !== process.pid && hasLiveOwner(run)) throw new ProblemError('runBusy', { pid: run.owner ?? 0 });
      this.#sql.write('UPDATE runs SET owner_pid = ?, updated_at = ? WHERE id = ?', process.pid, Date.now(), id);
    });
  }

  releaseRun(id: string): void {
    this.#sql.write('UPDATE runs SET owner_pid = NULL WHERE id = ?', id);
  }

  renameRun(id: string, title: string): void {
    this.#sql.write('UPDATE runs SET title = ? WHERE id = ?', title, id);
  }

  deleteRun(id: string): void {
    this.#sql.write('DELETE FROM runs WHERE id = ?', id);
  }

  /** `json` is the event's body, which the caller has already had to serialise. */
  append({ runId, seq, at, type }: RunEvent, json: string): void {
    this.#sql.write('INSERT INTO events VALUES (?, ?, ?, ?, ?)', runId, seq, at, type, json);
  }

  appendWithStatus(event: RunEvent, json: string, status: RunSummary['status']): void {
    this.atomically(() => {
      this.append(event, json);
      this.#sql.write('UPDATE runs SET status = ?, updated_at = ? WHERE id = ?', status, event.at, event.runId);
    });
  }

  lastSeq(runId: string): number {
    return (
      this.#sql.rows<{ seq: number | null }>('SELECT max(seq) AS seq FROM events WHERE run_id = ?', runId)[0]?.seq ?? 0
    );
  }

  readEvents(runId: string): RunEvent[] {
    return this.#eventRows(runId, 0, -1).map((row) => {
      const event = toEvent(runId, row);
      if (!event) throw new ProblemError('runDamaged', { id: runId, seq: row.seq, file: this.#sql.file });
      return event;
    });
  }

  /** Up to `count` events after the one at `seq`, less any that is damaged. */
  readSomeEvents(runId: string, seq: number, count: number): { events: RunEvent[]; lastSeq?: number } {
    const rows = this.#eventRows(runId, seq, count);
    return { events: rows.flatMap((row) => toEvent(runId, row) ?? []), lastSeq: rows.at(-1)?.seq };
  }

  /** Returns its id. Few differ, so each is stored once for all runs. */
  saveSetup(setup: Setup): string {
    const body = JSON.stringify(setup);
    const id = hash('sha256', body).slice(0, 16);
    this.#sql.write('INSERT OR IGNORE INTO setups VALUES (?, ?)', id, body);
    return id;
  }

  readSetup(id: string): Setup | undefined {
    const [row] = this.#sql.rows<{ body: string }>('SELECT body FROM setups WHERE id = ?', id);
    return row && JSON.parse(row.body);
  }

  saveImage(runId: string, { mediaType, bytes }: Picture): ImageRef {
    const id = randomUUID();
    this.#sql.write('INSERT INTO images VALUES (?, ?, ?, ?)', id, runId, mediaType, bytes);
    return { id, mediaType };
  }

  readImage(id: string): Picture | undefined {
    return this.#sql.rows<Picture>('SELECT media_type AS mediaType, bytes FROM images WHERE id = ?', id)[0];
  }

  close(): void {
    this.#sql.close();
  }

  #eventRows(runId: string, after: number, count: number): EventRow[] {
    const sql = 'SELECT seq, at, body FROM events WHERE run_id = ? AND seq > ? ORDER BY seq LIMIT ?';
    return this.#sql.rows(sql, runId, after, count);
  }

  #run(id: string): RunRow {
    const [run] = this.#sql.rows<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ?`, id);
    if (!run) throw new ProblemError('runMissing', { id });
    return run;
  }
}

interface EventRow {
  seq: number;
  at: number;
  body: string;
}

function toEvent(runId: string, { seq, at, body }: EventRow): RunEvent | undefined {
  try {
    const event: EventBody = JSON.parse(body);
    return Object.assign(event, { runId, seq, at });
  } catch {
    return undefined;
  }
}

export function toSummary(row: RunRow): RunSummary {
  const { id, workspace, title, kind, updatedAt, status } = row;
  const abandoned = (status === 'working' || status === 'waiting') && !hasLiveOwner(row);
  return { id, workspace, title, kind, updatedAt, status: abandoned ? 'interrupted' : status };
}

export const hasLiveOwner = ({ owner, updatedAt }: RunRow): boolean => isAlive(owner, updatedAt);
