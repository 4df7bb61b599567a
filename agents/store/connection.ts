import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import { openDatabase, storeProblem } from './database.ts';

/** The database, opened at first use, with its statements kept and its errors as problems. */
export class Connection {
  readonly #file: string;
  readonly #statements = new Map<string, Statement>();
  #database?: Database;

  constructor(file: string) {
    this.#file = file;
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#guarded(() => this.#statement(sql).all(...values) as Row[]);
  }

  write(sql: string, ...values: unknown[]): void {
    this.#guarded(() => this.#statement(sql).run(...values));
  }

  /** Takes the write lock at once, so that what `work` reads still holds when it writes. */
  transaction<T>(work: () => T): T {
    return this.#guarded(() => this.#open().transaction(work).immediate());
  }

  close(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = undefined;
  }

  #statement(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof Sqlite.SqliteError ? storeProblem(this.#file, error) : error;
    }
  }

  #open(): Database {
    return (this.#database ??= openDatabase(this.#file));
  }
}
