import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { MIGRATIONS } from './migrations.ts';
import { breakSeal, isSealed, seal } from './seal.ts';

// Another process may be upgrading or rewriting a large database.
const LOCK_PATIENCE_MS = 30_000;

export function storeProblem(file: string, error: unknown): ProblemError {
  if (errorCode(error) === 'SQLITE_FULL' || errorCode(error) === 'ENOSPC')
    return new ProblemError('diskFull', { file });
  return error instanceof ProblemError ? error : new ProblemError('storeUnusable', { file, detail: messageOf(error) });
}

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '');

/** Opens or creates the database, at the latest version. A newer or damaged one is refused untouched. */
export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const wasSealed = isSealed(file);
    database = new Sqlite(file, { timeout: LOCK_PATIENCE_MS });
    if (versionOf(database) > migrations.length) throw new ProblemError('storeNewer', { file });
    if (!wasSealed || versionOf(database) < migrations.length) requireSound(database);
    migrate(database, migrations);
    // A commit survives the process being killed without waiting for the disk, and other processes can read meanwhile.
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    database.pragma('foreign_keys = ON');
    database.pragma('secure_delete = ON');
    if (!wasSealed) seal(file);
    return database;
  } catch (error) {
    if (database) leaveUntouched(database);
    if (isDamage(error)) breakSeal(file);
    throw isDamage(error) ? Object.assign(storeProblem(file, error), { cause: error }) : storeProblem(file, error);
  }
}

/** Closes a database that must not be written to, and has the next start check it first. */
export function abandon(database: Database): void {
  leaveUntouched(database);
  breakSeal(database.name);
}

function leaveUntouched(database: Database): void {
  const { name: file } = database;
  // The last connection to close copies the log into the file, unless it can only read.
  const hasLog = Boolean(statSync(`${file}-wal`, { throwIfNoEntry: false })?.size);
  const reader = hasLog ? new Sqlite(file, { readonly: true }) : undefined;
  try {
    if (reader) versionOf(reader);
  } catch {
    // It has joined the log by the time that it meets the damage.
  }
  database.close();
  reader?.close();
}

const versionOf = (database: Database): number => Number(database.pragma('user_version', { simple: true }));

function requireSound(database: Database): void {
  const verdict = String(database.pragma('quick_check(1)', { simple: true }));
  if (verdict !== 'ok') throw new Sqlite.SqliteError(`it is damaged: ${verdict.split('\n').at(-1)}`, 'SQLITE_CORRUPT');
}

function migrate(database: Database, migrations: readonly string[]): void {
  if (versionOf(database) === migrations.length) return;
  const upgrade = database.transaction(() => {
    // Read again under the lock, since another process may have just done it.
    const version = versionOf(database);
    if (version > migrations.length) throw new ProblemError('storeNewer', { file: database.name });
    for (const migration of migrations.slice(version)) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
