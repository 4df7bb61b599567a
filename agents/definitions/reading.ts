import { basename } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { Trust } from '../../shared/engine-api.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Document } from './document.ts';
import type { Path, Position } from './syntax/parsed.ts';

/** A finding whose place in the text is worked out only if somebody wants it. */
export interface Note extends Pick<Finding, 'path' | 'severity' | 'problem'> {
  document: Document;
  position?: Position;
  /** The word that is meant, in a value that holds several. */
  word?: string;
}

/** What a reader makes of one agent. */
export interface Reading {
  document: Document;
  /** Where its fields are in the document. */
  path: Path;
  name: string;
  /** Absent when it is broken, or no agent at all. Its warnings are those among the notes. */
  definition?: AgentDefinition;
  notes: Note[];
  /** Its own file switches it off. */
  isOff?: boolean;
  /** It only narrows the built-in agent of its name. */
  adjusts?: boolean;
  /** The model that its tool gives to agents that name none. */
  defaultModel?: string;
  /** Whether its tool's configuration says that its model takes images. */
  takesImages?: boolean;
}

export interface ReaderContext {
  workspace: string;
  env: NodeJS.ProcessEnv;
  /** The text of a file that a definition refers to. */
  read(file: string): Promise<string | undefined>;
  /** Whether something that needs the user's consent has it. */
  isAllowed(what: Trust['waiting'][number]): boolean;
}

/** Gets all of a format's files, those of the home first, since some of them bear on others. */
export type Reader = (documents: Document[], context: ReaderContext) => Reading[] | Promise<Reading[]>;

export const stemOf = (file: string): string => basename(file).replace(/(\.agent)?\.\w+$/i, '');

export const isError = ({ severity }: Pick<Note, 'severity'>): boolean => severity === 'error';

/** The name that a broken file seems to define. */
export const apparentName = ({ file, text }: Document): string =>
  /^[ \t]*name[ \t]*[:：=][ "']*([^"'#\r\n]+)/im.exec(text)?.[1]?.trim() || stemOf(file);

/** A file that gives no agent. With an error it was meant to; with a warning it is merely something else. */
export function rejected(document: Document, problem: Problem, severity: Note['severity'] = 'error'): Reading {
  const { line = 1, column = 1 } = problem.params ?? {};
  const position = { line: Number(line), column: Number(column) };
  return {
    document,
    path: [],
    name: apparentName(document),
    notes: [{ document, path: [], position, severity, problem }],
  };
}

export function findingOf({ document, path, position, word, severity, problem }: Note): Finding {
  const start = position ?? document.locate(path);
  const line = word ? document.text.split(/\r\n?|\n/)[start.line - 1] : undefined;
  const at = line?.indexOf(word ?? '', start.column - 1) ?? -1;
  return { file: document.file, ...start, ...(at >= 0 && { column: at + 1 }), path, severity, problem };
}
