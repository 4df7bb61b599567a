import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { MIGRATIONS } from './migrations.ts';

export function storeProblem(file: string, error: unknown): ProblemError {
  if (errorCode(error) === 'SQLITE_FULL' || errorCode(error) === 'ENOSPC')
    return new ProblemError('diskFull', { file });
  return error instanceof ProblemError ? error : new ProblemError('storeUnusable', { file, detail: messageOf(error) });
}

/** Opens or creates the database, at the latest version. A newer or damaged one is refused untouched. */
export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    database = new Sqlite(file);
    migrate(database, migrations);
    // A commit survives the process being killed without waiting for the disk, and other processes can read meanwhile.
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database?.close();
    throw storeProblem(file, error);
  }
}

function migrate(database: Database, migrations: readonly string[]): void {
  const version = (): number => Number(database.pragma('user_version', { simple: true }));
  if (version() > migrations.length) throw new ProblemError('storeNewer', { file: database.name });
  if (version() === migrations.length) return;
  const upgrade = database.transaction(() => {
    // Read again under the lock, since another process may have just done it.
    for (const migration of migrations.slice(version())) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  });
  upgrade.immediate();
}
