// Search by meaning. Comparing whole vectors would read hundreds of megabytes, so the signs of their numbers, a bit
// each, choose the few that are worth it.
import type { Connection } from '../store/connection.ts';
import { PERSONAL } from '../store/memories.ts';

const SHORTLIST = 200;

export interface Near {
  id: number;
  /** The cosine. */
  likeness: number;
}

/** The signs of one project's vectors, one after another. It only grows: a vector that is gone drops out when read. */
interface Signs {
  ids: number[];
  words: Int32Array;
}

function signsOf(vector: Float32Array): Int32Array {
  const words = new Int32Array(Math.ceil(vector.length / 32));
  vector.forEach((value, at) => (words[at >> 5] = (words[at >> 5] ?? 0) | (Number(value > 0) << (at & 31))));
  return words;
}

function unit(values: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(values);
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return vector.map((value) => value / length);
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function shortlist({ ids, words }: Signs, wanted: Int32Array): number[] {
  const width = wanted.length;
  const distances = new Uint16Array(ids.length);
  const counts = new Uint32Array(32 * width + 1);
  for (let row = 0; row < ids.length; row++) {
    let distance = 0;
    for (let at = 0; at < width; at++) distance += bitsIn((words[row * width + at] ?? 0) ^ (wanted[at] ?? 0));
    distances[row] = distance;
    counts[distance] = (counts[distance] ?? 0) + 1;
  }
  let farthest = 0;
  for (let taken = counts[0] ?? 0; taken < SHORTLIST && farthest < counts.length;) taken += counts[++farthest] ?? 0;
  const rows: number[] = [];
  for (let row = ids.length - 1; row >= 0; row--) if ((distances[row] ?? 0) <= farthest) rows.push(row);
  return rows
    .sort((a, b) => (distances[a] ?? 0) - (distances[b] ?? 0))
    .slice(0, SHORTLIST)
    .map((row) => ids[row] ?? 0);
}

/** The vectors of one embedding model. */
export class Vectors {
  readonly #sql: Connection;
  readonly #model: string;
  readonly #signs = new Map<string, Signs>();
  /** By project: no entry up to this id lacks a vector, unless it has been edited since. */
  readonly #doneUpTo = new Map<string, number>();

  constructor(sql: Connection, model: string) {
    this.#sql = sql;
    this.#model = model;
  }

  /** Entries that have no vector yet, latest first. What is unconfirmed is found by its words alone. */
  lacking(project: string, most: number): { id: number; project: string; text: string }[] {
    const { last = 0 } = this.#sql.rows<{ last: number }>('SELECT max(id) AS last FROM memories')[0] ?? {};
    const sql = `SELECT id, project, text FROM memories NOT INDEXED WHERE id > ? AND project IN (?, ?) AND NOT superseded AND NOT unconfirmed
      AND NOT EXISTS (SELECT 1 FROM memory_vectors WHERE memory_id = memories.id AND model = ?) ORDER BY id DESC LIMIT ?`;
    const found = this.#sql.rows<{ id: number; project: string; text: string }>(
      sql,
      this.#doneUpTo.get(project) ?? 0,
      project,
      PERSONAL,
      this.#model,
      most,
    );
    if (found.length === 0) this.#doneUpTo.set(project, last);
    return found;
  }

  noteEdit(): void {
    this.#doneUpTo.clear();
  }

  /** Unless the entry has changed, or gone, since its text was sent. */
  save({ id, project, text }: { id: number; project: string; text: string }, values: ArrayLike<number>): void {
    const vector = unit(values);
    const sql = `INSERT OR IGNORE INTO memory_vectors (memory_id, project, model, signs, vector)
      SELECT id, project, ?, ?, ? FROM memories WHERE id = ? AND project = ? AND text = ?`;
    this.#sql.write(
      sql,
      this.#model,
      Buffer.from(signsOf(vector).buffer),
      Buffer.from(vector.buffer),
      id,
      project,
      text,
    );
  }

  /** Nearest first. */
  near(project: string, values: ArrayLike<number>): Near[] {
    const wanted = unit(values);
    const signs = signsOf(wanted);
    const ids = [project, PERSONAL].flatMap((own) => shortlist(this.#signsIn(own, signs.length), signs));
    const sql = 'SELECT memory_id AS id, vector FROM memory_vectors WHERE id IN (SELECT value FROM json_each(?))';
    return this.#sql
      .rows<{ id: number; vector: Buffer }>(sql, JSON.stringify(ids))
      .map(({ id, vector }) => {
        const numbers = new Float32Array(new Uint8Array(vector).buffer);
        let likeness = 0;
        for (let at = 0; at < wanted.length; at++) likeness += (wanted[at] ?? 0) * (numbers[at] ?? 0);
        return { id, likeness };
      })
      .toSorted((a, b) => b.likeness - a.likeness);
  }

  #signsIn(project: string, width: number): Signs {
    const key = `${width} ${project}`;
    const known = this.#signs.get(key) ?? { ids: [], words: new Int32Array() };
    // As one value each, which is many times quicker than a row for each vector.
    const sql = `SELECT json_group_array(id) AS ids, unhex(group_concat(hex(signs), '')) AS signs FROM (SELECT id, signs FROM memory_vectors
      WHERE project = ? AND model = ? AND id > ? AND length(signs) = ? ORDER BY id)`;
    const [more] = this.#sql.rows<{ ids: string; signs: Buffer | null }>(
      sql,
      project,
      this.#model,
      known.ids.at(-1) ?? 0,
      4 * width,
    );
    if (!more?.signs) return known;
    const words = new Int32Array(known.words.length + more.signs.length / 4);
    words.set(known.words);
    more.signs.copy(new Uint8Array(words.buffer), known.words.byteLength);
    const signs = { ids: known.ids.concat(JSON.parse(more.ids)), words };
    this.#signs.set(key, signs);
    return signs;
  }
}
