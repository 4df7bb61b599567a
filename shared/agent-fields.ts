// The fields of a Cadre agent file, read and changed in place. Each top-level key is handled by itself, since agent
// files may hold lines that strict YAML refuses, and those must survive a change to their neighbours.
import { parse, parseDocument } from 'yaml';
import { fieldKey, KNOWN_KEYS, PROSE_KEYS } from './agent-keys.ts';
import { ProblemError } from './problems.ts';
import { sameData, setYaml } from './yaml-splice.ts';

const FENCED = /^(\s*---[^\S\n]*\n)((?:.*\n)*?)(---[^\S\n]*(?:\n|$))/;
const KEY_LINE = /^(?=[^\s#\]}-])/m;
const LOOSE = /^([\w-]+)[ \t]*[:：][ \t]*((?![ \t[{"']|\*\w).*)((?:\n[ \t]*(?:#.*)?)*)$/;

interface Section {
  text: string;
  /** The same in strict YAML. */
  strict: string;
  key?: string;
  value?: unknown;
}

function readSection(text: string): Section | undefined {
  try {
    const data: unknown = parse(text, { logLevel: 'error' });
    if (data === null) return { text, strict: text };
    const [entry, other] = typeof data === 'object' && !Array.isArray(data) ? Object.entries(data) : [];
    if (entry && !other && !/[:：]/.test(entry[0])) return { text, strict: text, key: entry[0], value: entry[1] };
  } catch {
    // Perhaps `description: Use when: …`.
  }
  const [, key, written, rest] = LOOSE.exec(text) ?? [];
  if (key === undefined || written === undefined) return undefined;
  // In a sentence, a `#` is part of the text.
  const comment = PROSE_KEYS.has(fieldKey(key)) ? '' : (/\s+#.*/.exec(written)?.[0] ?? '');
  const words = written.slice(0, written.length - comment.length).trim();
  const value = /^(true|false|[1-9]\d*)$/.test(words) ? (JSON.parse(words) as unknown) : words;
  return { text, key, value, strict: `${key}: ${JSON.stringify(value)}${comment}${rest}` };
}

const keyOf = (text: string): string => fieldKey(/^([\w-]+)[ \t]*[:：]/.exec(text)?.[1] ?? '');

/** A description that strict YAML refuses runs on to the next known key, as it does when the agent is loaded. */
function sectionsOf(yaml: string): (Section | undefined)[] {
  const groups: string[][] = [];
  for (const piece of yaml.split(KEY_LINE)) {
    const last = groups.at(-1);
    if (last && PROSE_KEYS.has(keyOf(last[0] ?? '')) && !KNOWN_KEYS.has(keyOf(piece))) last.push(piece);
    else groups.push([piece]);
  }
  return groups.flatMap((pieces) => {
    const text = pieces.join('');
    if (pieces.length === 1 || parseDocument(text).errors.length === 0) return pieces.map(readSection);
    const [, key = '', words = ''] = /^([\w-]+)[ \t]*[:：](?:[ \t]*[|>][+-]?(?=\n))?(.*)$/s.exec(text) ?? [];
    const value = words.trim().replace(/^(["'])(.*)\1$/s, '$2');
    return [{ text, key, value, strict: `${key}: ${JSON.stringify(value)}\n` }];
  });
}

function split(text: string): { opening: string; sections: Section[]; closing: string; body: string } | undefined {
  const [whole, opening = '', yaml = '', closing = ''] = FENCED.exec(text) ?? [];
  const sections = sectionsOf(yaml);
  if (whole === undefined || !sections.every((section) => section !== undefined)) return undefined;
  return { opening, sections, closing, body: text.slice(whole.length) };
}

/** By `fieldKey`, as written, with the body as `instructions`. Nothing when the front matter cannot be made out. */
export function readAgentFields(text: string): Record<string, unknown> | undefined {
  const parts = split(text);
  const fields = parts?.sections.flatMap(({ key, value }) => (key === undefined ? [] : [[fieldKey(key), value]]));
  return parts && { ...Object.fromEntries(fields ?? []), instructions: parts.body.trim() };
}

/** `undefined` removes the field. */
export function setAgentField(text: string, field: string, value: unknown): string {
  const parts = split(text);
  if (!parts) throw new ProblemError('frontMatterUnread');
  const { opening, sections, closing, body } = parts;
  if (field === 'instructions') {
    const words = typeof value === 'string' ? value.trim() : '';
    if (words === body.trim()) return text;
    const head = text.slice(0, text.length - body.length).replace(/\n?$/, '\n');
    if (!body.trim()) return `${head}\n${words}\n`;
    return head + body.slice(0, body.length - body.trimStart().length) + words + body.slice(body.trimEnd().length);
  }
  const own = sections.find(({ key }) => key !== undefined && fieldKey(key) === fieldKey(field));
  if (sameData(own?.value, value)) return text;
  const changed = setYaml(own?.strict ?? '', [own?.key ?? field], value);
  const yaml = sections.map((section) => (section === own ? changed : section.text)).join('');
  return opening + yaml + (own ? '' : changed) + closing + body;
}

/** A list as a file may have it: a sequence, or a text with commas. */
export function listOf(value: unknown): string[] {
  const entries =
    typeof value === 'string'
      ? value.replace(/^[[［【](.*)[\]］】]$/s, '$1').split(/[,，、;；\n](?![^({]*[)}])/)
      : Array.isArray(value)
        ? value
        : [];
  return entries.map((entry) => String(entry).trim()).filter(Boolean);
}

export const isYes = (value: unknown): boolean =>
  value === true || (typeof value === 'string' && /^(true|yes|on|是)$/i.test(value));

/** Makes in `text` the changes that lead from `before` to `after`, field by field, so that later edits to others stay. */
export function carryFields(text: string, before: string, after: string): string {
  if (text === before) return after;
  const [old = {}, next = {}] = [readAgentFields(before), readAgentFields(after)];
  const written = [after, before].flatMap((one) => split(one)?.sections.flatMap(({ key }) => key ?? []) ?? []);
  return [...written, 'instructions']
    .filter((field) => !sameData(old[fieldKey(field)], next[fieldKey(field)]))
    .reduce((changed, field) => setAgentField(changed, field, next[fieldKey(field)]), text);
}
