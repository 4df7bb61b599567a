import type { Finding } from '../../../shared/findings.ts';
import { ProblemError } from '../../../shared/problems.ts';

export type Path = Finding['path'];
export type Position = Pick<Finding, 'line' | 'column'>;

export const START: Position = { line: 1, column: 1 };

/** A file's data, whatever its syntax. */
export interface Parsed {
  data: Record<string, unknown>;
  /** The text after the front matter. */
  body?: string;
  /** Where that part of the data is written, or else the nearest part that holds it. */
  locate: (path: Path) => Position;
}

/** Stands in the data for a field that is there but makes no sense, so that it is never taken for absent. */
export class Unreadable {
  readonly detail: string;
  readonly position?: Position;

  constructor(detail: string, position?: Position) {
    this.detail = detail;
    this.position = position;
  }
}

export const brokenAt = (file: string, position: Position, detail: string): ProblemError =>
  new ProblemError('agentFileBroken', { file, ...position, detail });

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Unreadable);
