import { Document, isMap, isNode, parseDocument, visit } from 'yaml';
import type { Check, Step } from '../../shared/checks.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { lineAt } from '../definitions/definition-file.ts';
import { checkSchema } from './schema.ts';

export function parseCheck(file: string, content: string): Check {
  // As it comes when copied from a web page or a chat. Lines keep their numbers.
  const text = content
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ')
    .replace(/^```\w*$/gm, '');
  const broken = (offset: number, detail: string): ProblemError =>
    new ProblemError('checkBroken', { file, line: lineAt(text, offset), detail });
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false });
  const [error] = document.errors;
  if (error) throw broken(error.pos[0], error.message);
  if (!isMap(document.contents)) throw broken(0, 'expected “steps:” with a list under it');
  let written: unknown;
  try {
    written = document.toJS();
  } catch (cause) {
    throw broken(0, messageOf(cause));
  }
  const parsed = checkSchema.safeParse(written);
  if (parsed.success) return parsed.data;

  // A misspelt key is the cause of whatever else is then missing.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const node = path.map((_, at) => document.getIn(path.slice(0, at + 1), true)).findLast(isNode);
  const field = issue?.path.at(-1);
  throw broken(node?.range?.[0] ?? 0, `${typeof field === 'string' ? `${field}: ` : ''}${issue?.message}`);
}

/** A line for each key, with locators and pairs kept on theirs. */
export function formatCheck(check: Check): string {
  const document = new Document(check, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, { length: depth }) {
      node.flow = depth > 4;
    },
  });
  return document.toString({ lineWidth: 0 });
}

export const formatStep = (step: Step): string =>
  new Document(step, { flow: true }).toString({ lineWidth: 0 }).trim().slice(2, -2);
