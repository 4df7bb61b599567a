import { fieldKey, KNOWN_KEYS } from '../../../shared/agent-keys.ts';
import { ProblemError } from '../../../shared/problems.ts';
import { brokenAt, type Parsed, positionAt, Unreadable } from './parsed.ts';
import { keyIn, readYaml, restrictsIn } from './yaml.ts';

const FENCE = /^-{3,}[^\S\n]*$/m;
// Where the fields end if no fence closes them.
const PAUSE = /^[^\S\n]*([-.]{2,}[^\S\n]*)?$/m;

const isField = (line: string): boolean => KNOWN_KEYS.has(fieldKey(keyIn(line) ?? ''));

/** A Markdown file's fields and the text after them. The whole may be indented, and either fence may be missing. */
export function readFrontMatter(file: string, content: string, known = KNOWN_KEYS): Parsed {
  const written = content.replace(/\r\n?/g, '\n');
  const first = written.lastIndexOf('\n', written.search(/\S/)) + 1;
  const indent = /^[ \t]{0,16}/.exec(written.slice(first))?.[0] ?? '';
  const text = indent ? written.replace(new RegExp(`^${indent}`, 'gm'), '') : written;

  const top = text.lastIndexOf('\n', text.search(/\S/)) + 1;
  const [opening = ''] = text.slice(top).split('\n', 1);
  if (!FENCE.test(opening) && !isField(opening)) throw new ProblemError('agentFileBare', { file });
  const start = FENCE.test(opening) ? top + opening.length + 1 : top;
  const origin = { line: positionAt(text, start).line, column: indent.length + 1 };
  const rest = text.slice(start);
  const closing = FENCE.exec(rest);
  const end = closing ?? PAUSE.exec(rest);
  const body = end ? rest.slice(end.index + end[0].length) : '';
  if (!closing && body.split('\n').some(restrictsIn))
    throw brokenAt(file, origin, 'no line of “---” closes the front matter');

  const lines = rest.slice(0, end?.index).split('\n');
  const { data, locate } = readYaml(file, lines, origin, known);
  return { data: { ...cutOff(body, origin.line + lines.length - 1), ...data }, locate, body: body.trim() };
}

/** A line of `---` within a description ends the front matter early, which must not lose the restrictions after it. */
function cutOff(body: string, firstLine: number): Parsed['data'] {
  const between = body.slice(0, FENCE.exec(body)?.index ?? 0);
  // A prompt may well show front matter in a block of code.
  const lines = between.includes('```') ? [] : between.split('\n').slice(0, -1);
  const lost: Parsed['data'] = {};
  for (let at = lines.length - 1; isField(lines[at] ?? ''); at--) {
    const line = lines[at] ?? '';
    const position = { line: firstLine + at, column: 1 };
    if (restrictsIn(line))
      lost[keyIn(line) ?? ''] = new Unreadable('it comes after the front matter has ended', position);
  }
  return lost;
}
