import type { z } from 'zod';
import { fieldKey } from '../../shared/agent-keys.ts';
import type { Problem, ProblemCode } from '../../shared/problems.ts';
import type { Document } from './document.ts';
import { nearest } from './nearest.ts';
import type { Note } from './reading.ts';
import { isRecord, type Path, type Position, Unreadable } from './syntax/parsed.ts';

/** Why a field's value could not be used. */
export interface Fault {
  path: Path;
  detail: string;
  position?: Position;
}

/** One agent's fields, found however their keys are spelt, and all that is noted about them. */
export class Fields {
  readonly document: Document;
  readonly path: Path;
  readonly notes: Note[];
  readonly #entries = new Map<string, { key: string; value: unknown }>();

  constructor(document: Document, data: unknown = document.data, path: Path = [], notes: Note[] = []) {
    this.document = document;
    this.path = path;
    this.notes = notes;
    for (const [key, value] of Object.entries(isRecord(data) ? data : {})) {
      const earlier = this.#entries.get(fieldKey(key));
      this.#entries.set(fieldKey(key), { key, value: earlier ? new Unreadable(`it repeats ${earlier.key}`) : value });
    }
  }

  /** As they are written. */
  get keys(): string[] {
    return [...this.#entries.values()].map(({ key }) => key);
  }

  /** Null for a key with nothing after it. */
  raw(key: string): unknown {
    return this.#entries.get(fieldKey(key))?.value;
  }

  has(key: string): boolean {
    return (this.raw(key) ?? undefined) !== undefined;
  }

  pathOf(key: string): Path {
    return [...this.path, this.#entries.get(fieldKey(key))?.key ?? key];
  }

  /** The fields of the map under `key`. Their notes go with these. */
  within(key: string): Fields {
    return new Fields(this.document, this.raw(key) ?? {}, this.pathOf(key), this.notes);
  }

  check<T>(key: string, schema: z.ZodType<T>): { value?: T; faults: Fault[] } {
    const raw = this.raw(key) ?? undefined;
    if (raw === undefined) return { faults: [] };
    const path = this.pathOf(key);
    if (raw instanceof Unreadable) return { faults: [{ path, detail: raw.detail, position: raw.position }] };
    const { data, error } = schema.safeParse(raw);
    return { value: data, faults: error?.issues.flatMap((issue) => faultsIn(issue, path)) ?? [] };
  }

  /** For a field that an import can do without: one that makes no sense is left out, with a warning. */
  get<T>(key: string, schema: z.ZodType<T>): T | undefined {
    const { value, faults } = this.check(key, schema);
    for (const fault of faults) this.report(fault, 'agentFieldUnreadable', 'warning');
    return value;
  }

  report(
    { path, detail, position = this.document.locate(path) }: Fault,
    code: ProblemCode,
    severity: Note['severity'],
  ): void {
    const params = { file: this.document.file, line: position.line, detail: `${path.join('.')}: ${detail}` };
    this.notes.push({ document: this.document, path, position, severity, problem: { code, params } });
  }

  warn(key: string, code: ProblemCode, params?: Problem['params'], word?: string): void {
    const problem = params ? { code, params } : { code };
    const index = word === undefined ? -1 : [this.raw(key)].flat().findIndex((entry) => entry === word);
    const path = index >= 0 && Array.isArray(this.raw(key)) ? [...this.pathOf(key), index] : this.pathOf(key);
    const isNoted = this.notes.some((note) => JSON.stringify(note.problem) === JSON.stringify(problem));
    if (!isNoted) this.notes.push({ document: this.document, path, severity: 'warning', problem, word });
  }

  warnOfTool(key: string, tool: string, known: readonly string[]): void {
    const near = nearest(tool, known);
    this.warn(key, near ? 'agentMisspeltTool' : 'agentUnknownTool', { tool, ...(near && { nearest: near }) }, tool);
  }
}

export function faultsIn(issue: z.core.$ZodIssue, base: Path = []): Fault[] {
  const path = [...base, ...issue.path.map((step) => (typeof step === 'number' ? step : String(step)))];
  if (issue.code !== 'unrecognized_keys') return [{ path, detail: issue.message }];
  return issue.keys.map((key) => ({ path: [...path, key], detail: 'there is no such field' }));
}
