import { ProblemError } from '../../../shared/problems.ts';
import { KNOWN_KEYS } from './keys.ts';
import { brokenAt, type Parsed, plainKey, Unreadable } from './parsed.ts';
import { keyIn, readYaml, restrictsIn } from './yaml.ts';

const isFence = (line: string): boolean => /^-{3,}\s*$/.test(line);

/** A Markdown file's fields and the text after them. The whole may be indented, and either fence may be missing. */
export function readFrontMatter(file: string, text: string): Parsed {
  const written = text.split(/\r\n?|\n/);
  const first = written.findIndex((line) => line.trim());
  const indent = /^[ \t]*/.exec(written[first] ?? '')?.[0] ?? '';
  const lines = indent ? written.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)) : written;

  const opening = lines[first] ?? '';
  if (!isFence(opening) && !KNOWN_KEYS.has(plainKey(keyIn(opening) ?? '')))
    throw new ProblemError('agentFileBare', { file });
  const start = isFence(opening) ? first + 1 : first;
  const origin = { line: start + 1, column: indent.length + 1 };
  let end = lines.findIndex((line, at) => at >= start && isFence(line));
  if (end < 0) {
    end = [...lines, ''].findIndex((line, at) => at >= start && /^\s*([-.]{2,}\s*)?$/.test(line));
    if (lines.slice(end).some(restrictsIn)) throw brokenAt(file, origin, 'no line of “---” closes the front matter');
  }
  const body = lines.slice(end + 1).join('\n');
  const parsed = readYaml(file, lines.slice(start, end), origin);
  return { ...parsed, data: { ...cutOff(lines, end), ...parsed.data }, body: body.trim() };
}

/** A line of `---` within a description ends the front matter early, which must not lose the restrictions after it. */
function cutOff(lines: string[], end: number): Parsed['data'] {
  const next = lines.findIndex((line, at) => at > end && isFence(line));
  const between = lines.slice(end + 1, Math.max(next, 0));
  // A prompt may well show front matter in a block of code.
  if (between.some((line) => line.startsWith('```'))) return {};
  const lost: Parsed['data'] = {};
  for (let at = next - 1; at > end && KNOWN_KEYS.has(plainKey(keyIn(lines[at] ?? '') ?? '')); at--) {
    const line = lines[at] ?? '';
    if (restrictsIn(line))
      lost[keyIn(line) ?? ''] = new Unreadable('it comes after the front matter has ended', {
        line: at + 1,
        column: 1,
      });
  }
  return lost;
}
