import { randomBytes, randomUUID } from 'node:crypto';
import type { RunSummary } from '../../shared/engine-api.ts';
import type { EventBody, RunEvent } from '../../shared/events.ts';
import type { ImageRef } from '../../shared/messages.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Picture } from '../files/images.ts';
import { Connection } from './connection.ts';
import { JobTable } from './jobs.ts';
import { isAlive } from './owner.ts';
import { Rights } from './rights.ts';
import { TaskTables } from './tasks.ts';
import { TeamRuns } from './team-runs.ts';

type RunRow = RunSummary & { owner: number | null };

const RUN_COLUMNS = 'id, workspace, title, kind, status, updated_at AS updatedAt, owner_pid AS owner';

/** Runs, their events and their images. The app and the CLI may have it open at once. */
export class Store {
  readonly rights: Rights;
  readonly teams: TeamRuns;
  readonly tasks: TaskTables;
  readonly jobs: JobTable;
  readonly #sql: Connection;

  constructor(file: string) {
    this.#sql = new Connection(file);
    this.rights = new Rights(this.#sql);
    this.teams = new TeamRuns(this.#sql);
    this.tasks = new TaskTables(this.#sql);
    this.jobs = new JobTable(this.#sql);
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
    const sql = 'SELECT seq, at, body FROM events WHERE run_id = ? ORDER BY seq';
    return this.#sql.rows<{ seq: number; at: number; body: string }>(sql, runId).map(({ seq, at, body }) => {
      const event: EventBody = JSON.parse(body);
      return Object.assign(event, { runId, seq, at });
    });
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

  #run(id: string): RunRow {
    const [run] = this.#sql.rows<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ?`, id);
    if (!run) throw new ProblemError('runMissing', { id });
    return run;
  }
}

function toSummary(row: RunRow): RunSummary {
  const { id, workspace, title, kind, updatedAt, status } = row;
  const abandoned = (status === 'working' || status === 'waiting') && !hasLiveOwner(row);
  return { id, workspace, title, kind, updatedAt, status: abandoned ? 'interrupted' : status };
}

const hasLiveOwner = ({ owner, updatedAt }: RunRow): boolean => isAlive(owner, updatedAt);
