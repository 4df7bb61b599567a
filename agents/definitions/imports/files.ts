import type { Document } from '../document.ts';
import { Fields } from '../fields.ts';
import { isError, type Reading, rejected } from '../reading.ts';
import { Unreadable } from '../syntax/parsed.ts';
import type { Draft } from './draft.ts';

export const isConfiguration = ({ place }: Document): boolean => !place.extensions;

/** Reads each file that holds one agent. `required` are the fields without which it is some other document. */
export function eachAgentFile(documents: Document[], required: string[], read: (fields: Fields) => Reading): Reading[] {
  return documents
    .filter((document) => !isConfiguration(document))
    .map((document) => {
      const fields = new Fields(document);
      return whyNoAgent(fields, required) ?? read(fields);
    });
}

export function whyNoAgent(fields: Fields, required: string[]): Reading | undefined {
  const { document } = fields;
  const { file, problem } = document;
  if (problem) return rejected(document, problem, problem.code === 'agentFileBare' ? 'warning' : 'error');
  const field = required.find((key) => !fields.has(key));
  if (field) return rejected(document, { code: 'agentFieldMissing', params: { file, field } }, 'warning');
  const name = fields.raw('name');
  if (!(name instanceof Unreadable)) return undefined;
  fields.report(
    { path: fields.pathOf('name'), detail: name.detail, position: name.position },
    'agentFileBroken',
    'error',
  );
  const cause = fields.notes.find(isError);
  return cause && rejected(document, cause.problem);
}

/** A configuration that cannot be read may have held restrictions, so no agent that it bears on has tools. */
export function lockIfBroken(draft: Draft, configurations: Document[]): void {
  for (const configuration of configurations) {
    if (!configuration.problem) continue;
    const { line = 1, column = 1, detail = configuration.problem.code } = configuration.problem.params ?? {};
    const fault = { path: [], detail: String(detail), position: { line: Number(line), column: Number(column) } };
    draft.lock(fault, new Fields(configuration, {}, [], draft.fields.notes));
  }
}

export const brokenAmong = (configurations: Document[]): Reading[] =>
  configurations.flatMap((document) =>
    document.problem ? { ...rejected(document, document.problem), name: document.file } : [],
  );
