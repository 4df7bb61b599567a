import { hash } from 'node:crypto';
import type { MemoryEntry, MemoryQuery } from '../../shared/memory.ts';
import type { Connection } from './connection.ts';

/** The `project` of the personal layer. */
export const PERSONAL = '';

export interface StoredMemory extends Omit<MemoryEntry, 'personal' | 'stale'> {
  project: string;
  /** The text with its numbers left out. A newer fact with the same supersedes it. */
  subject?: string;
  /** The hash of each file that it is about, as it was. */
  files: Record<string, string>;
}

type Layer = MemoryQuery['layer'];

const truth = (column: string): string => `'${column}', json(iif(${column}, 'true', 'false'))`;
const MEMORY = `json_patch('{}', json_object('id', id, 'project', project, 'kind', kind, 'text', text, 'topic', topic,
  'subject', subject, 'at', at, 'runId', run_id, 'files', json(files),
  ${['pinned', 'superseded', 'unconfirmed'].map(truth).join()})) AS memory`;

/** A word of the index that stands for one layer of one project. */
const shelfOf = (project: string, kind: string): string => `"§§${hash('sha1', `${project}\0${kind}`).slice(0, 16)}0"`;

function shelves(project: string, layer: Layer): [project: string, kind: MemoryEntry['kind']][] {
  const all = {
    facts: [project, 'fact'],
    episodes: [project, 'episode'],
    personal: [PERSONAL, 'fact'],
  } satisfies Record<string, [string, MemoryEntry['kind']]>;
  return layer ? [all[layer]] : Object.values(all);
}

export const isShelvedIn = (memory: StoredMemory, project: string, layer?: Layer): boolean =>
  shelves(project, layer).some(([own, kind]) => memory.project === own && memory.kind === kind);

/** Facts and episodes, with the index of their words. What is superseded stays on record, and leaves the index. */
export class Memories {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** `terms` are its words for the index. With an `id` it replaces that entry. Returns the id. */
  save(memory: Omit<StoredMemory, 'id'> & { id?: number }, terms: string): number {
    const { project, kind, text, topic, subject, at, runId, files, pinned, superseded, unconfirmed } = memory;
    const values = [
      project,
      kind,
      text,
      topic,
      subject,
      at,
      runId,
      JSON.stringify(files),
      ...[pinned, superseded, unconfirmed].map(Number),
    ];
    return this.#sql.transaction(() => {
      if (memory.id !== undefined) this.#sql.write('DELETE FROM memories WHERE id = ?', memory.id);
      const sql = 'INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id';
      const id = this.#sql.rows<{ id: number }>(sql, memory.id, ...values)[0]?.id ?? 0;
      if (!superseded)
        this.#sql.write(
          'INSERT INTO memory_words (rowid, terms) VALUES (?, ?)',
          BigInt(id),
          `${terms} ${shelfOf(project, kind)}`,
        );
      return id;
    });
  }

  supersede(id: number): void {
    this.#sql.write('UPDATE memories SET superseded = 1, pinned = 0 WHERE id = ?', id);
    this.#sql.write('DELETE FROM memory_words WHERE rowid = ?', id);
    this.#sql.write('DELETE FROM memory_vectors WHERE memory_id = ?', id);
  }

  forget(id: number): void {
    this.#sql.transaction(() => {
      this.#sql.write('DELETE FROM memories WHERE id = ?', id);
      this.#sql.write("INSERT INTO erasures VALUES (?, '', 'pages')", `memory ${id}`);
    });
  }

  /** In the order of `ids`. */
  read(ids: number[]): StoredMemory[] {
    const found = new Map(
      this.#read('WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids)).map((each) => [each.id, each]),
    );
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  latest(project: string, layer: Layer, most: number): StoredMemory[] {
    return shelves(project, layer)
      .flatMap((shelf) => this.#read('WHERE project = ? AND kind = ? ORDER BY id DESC LIMIT ?', ...shelf, most))
      .toSorted((a, b) => b.id - a.id)
      .slice(0, most);
  }

  pinned(project: string): StoredMemory[] {
    return this.#read('INDEXED BY pinned_memories WHERE project IN (?, ?) AND pinned ORDER BY id', project, PERSONAL);
  }

  /** The facts that stand, and that a new one with this topic or subject is about. */
  rivals({ project, topic, subject }: Pick<StoredMemory, 'project' | 'topic' | 'subject'>): StoredMemory[] {
    const ids =
      'SELECT id FROM memories WHERE project = @project AND topic = @topic UNION SELECT id FROM memories WHERE project = @project AND subject = @subject';
    return this.#read(`WHERE id IN (${ids}) AND NOT superseded`, { project, topic, subject });
  }

  /** Up to `most`, which is as exact as ranking needs. */
  count(project: string, most: number): number {
    const sql = 'SELECT count(*) AS count FROM (SELECT 1 FROM memories WHERE project IN (?, ?) LIMIT ?)';
    return this.#sql.rows<{ count: number }>(sql, project, PERSONAL, most)[0]?.count ?? 0;
  }

  /** The latest entries that hold a term, which has only letters and digits. */
  holding(term: string, project: string, layer: Layer, most: number): number[] {
    const match = `"${term}" AND (${shelves(project, layer)
      .map((shelf) => shelfOf(...shelf))
      .join(' OR ')})`;
    const sql =
      'SELECT json_group_array(rowid) AS ids FROM (SELECT rowid FROM memory_words(?) ORDER BY rowid DESC LIMIT ?)';
    return JSON.parse(this.#sql.rows<{ ids: string }>(sql, match, most)[0]?.ids ?? '[]');
  }

  #read(rest: string, ...values: unknown[]): StoredMemory[] {
    return this.#sql
      .rows<{ memory: string }>(`SELECT ${MEMORY} FROM memories ${rest}`, ...values)
      .map(({ memory }): StoredMemory => JSON.parse(memory));
  }
}
