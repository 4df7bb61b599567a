import { fieldKey, KNOWN_KEYS, PROSE_KEYS } from '../../../shared/agent-keys.ts';

const FIELD = /^(?:([A-Za-z][\w-]{0,99})|"([^"\\]{1,99})"):(?: +(.*))?$/;
const NO_TEXT = /^(true|false|null|__proto__)$/i;
const DEEPEST = 5;

/** Nothing when it is not plainly a text, a number or a switch. */
function scalar(text: string): unknown {
  if (/^"[^"\\]*"$|^'[^']*'$/.test(text)) return text.slice(1, -1);
  if (/^(0|[1-9]\d{0,8})(\.\d+)?$/.test(text)) return Number(text);
  if (text === 'true' || text === 'false') return text === 'true';
  return /^\p{L}/u.test(text) && !/:( |$)| #/.test(text) && !NO_TEXT.test(text) ? text : undefined;
}

function value(text: string): unknown {
  const inner = /^\[([^[\]{}]*)\]$/.exec(text)?.[1];
  if (inner === undefined) return scalar(text);
  const items = inner.trim() ? inner.split(',').map((item) => scalar(item.trim())) : [];
  return items.includes(undefined) ? undefined : items;
}

/** A description of one line with a colon in it, which is the commonest thing that YAML refuses. */
function prose(key: string, text: string, next = ''): string | undefined {
  const isAlone = !next || KNOWN_KEYS.has(fieldKey(FIELD.exec(next)?.[1] ?? ''));
  return PROSE_KEYS.has(fieldKey(key)) && isAlone && /^\p{L}(?!.* #).*: /u.test(text) ? text : undefined;
}

/** The list or map that these lines make. */
function block(indented: string[], depth: number): unknown {
  const indent = ' '.repeat(indented[0]?.search(/\S/) ?? 0);
  if (depth > DEEPEST || !indented.every((line) => line.startsWith(indent))) return undefined;
  const lines = indented.map((line) => line.slice(indent.length));
  if (!lines[0]?.startsWith('- ')) return map(lines, depth);
  const items = lines.map((line) => (line.startsWith('- ') ? scalar(line.slice(2).trim()) : undefined));
  return items.includes(undefined) ? undefined : items;
}

function map(lines: string[], depth: number): Record<string, unknown> | undefined {
  const fields: Record<string, unknown> = {};
  for (let at = 0; at < lines.length;) {
    const [, plain, quoted, text] = FIELD.exec(lines[at++] ?? '') ?? [];
    const key = plain ?? quoted;
    if (!key || Object.hasOwn(fields, key) || NO_TEXT.test(key)) return undefined;
    const start = at;
    if (text === undefined) while (/^[ -]/.test(lines[at] ?? '')) at++;
    if (text === undefined) fields[key] = at === start ? null : block(lines.slice(start, at), depth + 1);
    else fields[key] = value(text) ?? (depth === 0 ? prose(key, text, lines[at]) : undefined);
    if (fields[key] === undefined) return undefined;
  }
  return fields;
}

/**
 * Reads plain maps, lists and scalars as YAML does, and gives nothing for anything else. Most front matter is no
 * more than that, and the full parser would take most of the time that a thousand agents need to load.
 */
export function simpleYaml(written: string[]): Record<string, unknown> | undefined {
  if (written.some((line) => /[^\S ]|\p{Cc}/u.test(line))) return undefined;
  return map(
    written.map((line) => line.trimEnd()).filter((line) => line && !/^ *#/.test(line)),
    0,
  );
}
