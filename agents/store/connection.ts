import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import { ProblemError } from '../../shared/problems.ts';
import { abandon, isDamage, openDatabase, storeProblem } from './database.ts';
import { renewSeal } from './seal.ts';

/** The database, opened at first use, with its statements kept and its errors as problems. */
export class Connection {
  readonly file: string;
  /** Ends housekeeping that holds the write lock, so that no work waits for it. */
  makeWay?: () => void;
  readonly #statements = new Map<string, Statement>();
  #database?: Database;
  /** Once the file is known to be damaged, nothing more is done with it. */
  #damage?: ProblemError;

  constructor(file: string) {
    this.file = file;
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#guarded(() => this.#statement(sql).all(...values) as Row[]);
  }

  write(sql: string, ...values: unknown[]): void {
    this.makeWay?.();
    this.#guarded(() => this.#statement(sql).run(...values));
  }

  /** Takes the write lock at once, so that what `work` reads still holds when it writes. */
  transaction<T>(work: () => T): T {
    this.makeWay?.();
    return this.#guarded(() => this.#open().transaction(work).immediate());
  }

  /** For what a statement cannot say. */
  use<T>(work: (database: Database) => T): T {
    return this.#guarded(() => work(this.#open()));
  }

  close(): void {
    const database = this.#detach();
    database?.close();
    if (database) renewSeal(this.file);
  }

  #detach(): Database | undefined {
    const database = this.#database;
    this.makeWay?.();
    this.#statements.clear();
    this.#database = undefined;
    return database;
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
      if (isDamage(error instanceof ProblemError ? error.cause : error)) {
        this.#damage = storeProblem(this.file, error);
        const database = this.#detach();
        if (database) abandon(database);
      }
      throw this.#damage ?? (error instanceof Sqlite.SqliteError ? storeProblem(this.file, error) : error);
    }
  }

  #open(): Database {
    if (this.#damage) throw this.#damage;
    return (this.#database ??= openDatabase(this.file));
  }
}
