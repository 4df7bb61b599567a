import type { Database } from 'better-sqlite3';

/**
 * Writes the database afresh from what it still holds. `secure_delete` is not enough: it misses the copies that SQLite
 * leaves in a page when it moves rows about, and the search index keeps a deleted row's words until it is merged.
 */
export function rewrite(database: Database): void {
  database.exec("INSERT INTO run_words (run_words) VALUES ('optimize')");
  database.exec('VACUUM');
}

/** Whether the log, with the old pages in it, is now empty. */
export function emptyLog(database: Database): boolean {
  // The long part first, which holds up no writer.
  database.pragma('wal_checkpoint(PASSIVE)');
  return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
}
