import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { fieldKey, KNOWN_KEYS, PROSE_KEYS, RESTRICTING_KEYS } from '../../../shared/agent-keys.ts';
import { messageOf } from '../../../shared/problems.ts';
import { brokenAt, isRecord, type Parsed, type Path, type Position, positionAt, Unreadable } from './parsed.ts';
import { simpleYaml } from './simple-yaml.ts';

// The parser's time grows with the square of the number of keys.
const MOST_LINES = 5000;
const KEY = /^["']?([\p{L}_$][\p{L}\w-]{0,99})["']?[ \t]*[:：][ \t]*/u;
const BRACKETS = ['()', '[]', '{}'];

export const keyIn = (line: string): string | undefined => KEY.exec(line)?.[1];
export const restrictsIn = (line: string): boolean => RESTRICTING_KEYS.has(fieldKey(keyIn(line.trim()) ?? ''));

/** One field's lines. `at` counts from 0. */
interface Chunk {
  key: string;
  at: number;
  lines: string[];
}

type Fault = Position & { detail: string; isBomb?: boolean };

/**
 * Reads YAML fields whose first line and column are at `origin` in their file. What is not strict YAML is read field
 * by field, and a field that still makes no sense is `Unreadable`. Only a `known` key ends a field of prose.
 */
export function readYaml(file: string, written: string[], origin: Position, known = KNOWN_KEYS): Parsed {
  // Text that was copied from a web page has no-break spaces where YAML needs plain ones.
  const lines = written.map((line) => line.replaceAll('\u00A0', ' '));
  const inFile = (at: number, { line, column }: Position): Position => ({
    line: origin.line + at + line - 1,
    column: origin.column + column - 1,
  });
  const locate = (path: Path): Position => {
    const at = lines.findIndex((line) => keyIn(line) === path[0] && path.length > 0);
    return at < 0 ? { line: 1, column: 1 } : inFile(at, positionIn(lines.slice(at).join('\n'), path));
  };
  if (lines.length > MOST_LINES) throw brokenAt(file, origin, `more than ${MOST_LINES} lines of fields`);
  const simple = simpleYaml(lines);
  if (simple) return { data: simple, locate };
  const whole = strictly(lines.join('\n'));
  if ('data' in whole) return { data: whole.data, locate };

  const chunks = chunksOf(lines, known);
  const stray = lines.slice(0, chunks[0]?.at).some((line) => !/^\s*(#|---|$)/.test(line));
  if (whole.isBomb || stray || chunks.length === 0) throw brokenAt(file, inFile(0, whole), whole.detail);
  const data = new Map<string, unknown>();
  for (const chunk of chunks) {
    const read = recover(chunk);
    const fields = 'data' in read ? read.data : { [chunk.key]: new Unreadable(read.detail, inFile(chunk.at, read)) };
    for (const [key, value] of Object.entries(fields)) {
      const here = inFile(chunk.at, { line: 1, column: 1 });
      data.set(key, data.has(key) ? new Unreadable('it is given twice', here) : value);
    }
  }
  return { data: Object.fromEntries(data), locate };
}

function strictly(text: string): Pick<Parsed, 'data'> | Fault {
  const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: 'silent' });
  const [error] = document.errors;
  if (error) return { ...positionAt(text, Math.min(error.pos[0], text.trimEnd().length)), detail: error.message };
  try {
    const data: unknown = document.toJS() ?? {};
    // `tools:Read: x` and `tools：Read: x` are sound YAML, and not what was meant.
    if (isRecord(data) && !Object.keys(data).some((key) => KEY.test(key))) return { data };
    return { line: 1, column: 1, detail: 'expected lines of the form “key: value”' };
  } catch (cause) {
    return { line: 1, column: 1, detail: messageOf(cause), isBomb: !messageOf(cause).startsWith('Unresolved') };
  }
}

function chunksOf(lines: string[], known: Set<string>): Chunk[] {
  const chunks: Chunk[] = [];
  for (const [at, line] of lines.entries()) {
    const key = keyIn(line);
    const last = chunks.at(-1);
    const inProse = last && PROSE_KEYS.has(fieldKey(last.key));
    if (key && (!inProse || known.has(fieldKey(key)))) chunks.push({ key, at, lines: [line] });
    else last?.lines.push(line);
  }
  return chunks;
}

/** Tabs for indentation, a bracket in the first column, and a `*` that YAML takes for an alias. */
const mended = (line: string): string =>
  line
    .replace(/^\t+/, (tabs) => '  '.repeat(tabs.length))
    .replace(/^[[\]{}]/, ' $&')
    .replace(/^( *- +)(\*[^"\\]*)$/, (_, dash: string, item: string) => `${dash}"${item.trim()}"`)
    .replace(/^( +)(\*[^"\\:]*):/, '$1"$2":');

function recover({ key, lines: [opening = '', ...rest] }: Chunk): Pick<Parsed, 'data'> | Fault {
  const first = opening.replace(KEY, '').trim();
  const read = strictly(
    [`${key}: ${first}`, ...rest.map((line) => (/^[[{]/.test(first) ? ` ${mended(line)}` : mended(line)))].join('\n'),
  );
  const isProse = PROSE_KEYS.has(fieldKey(key));
  const hidden = rest.findIndex(restrictsIn);
  if ('data' in read && !(isProse && isRecord(read.data[key]))) return read;
  if (isProse && hidden >= 0) {
    // A restriction that was indented by mistake would otherwise pass for a line of the text.
    const lost = keyIn(rest[hidden]?.trim() ?? '') ?? key;
    return { data: { [key]: first, [lost]: new Unreadable('it is indented') } };
  }
  if (isProse) {
    const text = [first.replace(/^[|>][+-]?$/, ''), ...rest].join('\n').trim();
    return { data: { [key]: text.replace(/^(["'])(.*)\1$/s, '$2') } };
  }
  const isOneLine = rest.every((line) => /^\s*(#|$)/.test(line));
  const isWhole = BRACKETS.every(([open = '', close = '']) => first.split(open).length === first.split(close).length);
  return isOneLine && isWhole && !first.startsWith('{') ? { data: { [key]: first.replace(/\s#.*/, '') } } : read;
}

/** `text` begins with the field that `path` begins with. */
function positionIn(text: string, path: Path): Position {
  let node: unknown = parseDocument(text).contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const item = isSeq(node) ? node.items[Number(step)] : undefined;
    const marked = pair?.key ?? item;
    if (!isNode(marked)) break;
    offset = marked.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return positionAt(text, offset);
}
