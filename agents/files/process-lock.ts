import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { errorCode } from './real-path.ts';

/** SQLite's lock holds across Cadre's processes on every system, and ends with its holder. */
export function tryLock(home: string, name: string): Disposable | undefined {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const file = new Database(join(home, `${name}.lock`), { timeout: 0 });
  try {
    file.exec('BEGIN EXCLUSIVE');
    return { [Symbol.dispose]: () => void file.close() };
  } catch (error) {
    file.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
