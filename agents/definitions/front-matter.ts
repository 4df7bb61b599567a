import { isMap, isScalar, parseDocument } from 'yaml';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { lineAt } from './definition-file.ts';

const FENCED = /^(\s*---[^\S\n]*\n)((?:.*\n)*?)---[^\S\n]*(?:\n|$)/;

// YAML refuses `description: Use when: …` and `tools: *`, though each can mean only one thing.
const UNQUOTED = /^([\w-]+:[ \t]+)(\*(?:,.*)?|[@`].*|[^\s"'[{|>&!#*][^#\n]*:(?:[ \t].*)?)$(?!\n[ \t]+\S)/gm;

export interface FrontMatter {
  fields: Record<string, unknown>;
  body: string;
  /** The error for a field whose value is wrong, with its line. */
  broken: (field: string, detail: string) => ProblemError;
}

export function readFrontMatter(file: string, content: string): FrontMatter {
  const text = content.replace(/\r\n?/g, '\n');
  const [whole, opening = '', written = ''] = FENCED.exec(text) ?? [];
  if (whole === undefined) throw new ProblemError('agentFileBare', { file });
  const yaml = written.replace(UNQUOTED, (_, key: string, value: string) => key + JSON.stringify(value.trim()));
  const brokenAt = (offset: number, detail: string): ProblemError =>
    new ProblemError('agentFileBroken', { file, line: lineAt(opening + yaml, opening.length + offset), detail });

  const document = parseDocument(yaml, { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw brokenAt(Math.min(error.pos[0], yaml.length - 1), error.message);
  const { contents } = document;
  if (!isMap(contents)) throw brokenAt(0, 'expected lines of the form “key: value”');

  let fields: Record<string, unknown>;
  try {
    fields = document.toJS();
  } catch (cause) {
    throw brokenAt(0, messageOf(cause));
  }
  const offsetOf = (field: string): number =>
    contents.items.find(({ key }) => isScalar(key) && key.value === field)?.key.range[0] ?? 0;
  return {
    fields,
    body: text.slice(whole.length).trim(),
    broken: (field, detail) => brokenAt(offsetOf(field), `${field}: ${detail}`),
  };
}
