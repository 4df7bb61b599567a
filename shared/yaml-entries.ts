// Where the entries of a YAML map or sequence lie in the text, and how one is added, replaced or removed.
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  type Node,
  stringify,
  type ToStringOptions,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';

interface Place {
  text: string;
  /** Parsed with its source tokens, and not empty. */
  collection: YAMLMap | YAMLSeq;
  index: number;
  /** Whether a new value must keep to one line. */
  inline: boolean;
}

const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
const lineEnd = (text: string, at: number): number => `${text}\n`.indexOf('\n', at);
const put = (text: string, from: number, to: number, part = ''): string => text.slice(0, from) + part + text.slice(to);
const indented = (lines: string, column: number): string => lines.replace(/\n(?=.)/g, `\n${' '.repeat(column)}`);

const isBlock = (node: unknown): boolean =>
  isCollection(node) ? !node.flow : isScalar(node) && Boolean(node.type?.startsWith('BLOCK'));

/** Where a node's own text ends, before any comment or line end that follows. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return endOf(text, node.value ?? node.key);
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  const end = isNode(node) ? (node.range?.[1] ?? 0) : 0;
  const keepsBlankLines = isScalar(node) && isBlock(node) && /^[|>]\d?\+/.test(text.slice(node.range?.[0]));
  return keepsBlankLines ? end - 1 : text.slice(0, end).trimEnd().length;
}

/** `start` is at the key or the dash, and `opened` just after the colon or the dash. */
function entryAt(
  { text, collection }: Place,
  index: number,
): { start: number; opened: number; end: number; node: unknown } {
  const item = collection.items[index];
  const end = endOf(text, item);
  const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  if (isPair(item)) {
    const colon = item.srcToken?.sep?.find(({ type }) => type === 'map-value-ind');
    return { start: startOf(item.key), opened: colon ? colon.offset + 1 : end, end, node: item.value };
  }
  const token = collection.srcToken;
  const before = token?.type === 'block-seq' ? token.items[index]?.start : undefined;
  const dash = before?.find(({ type }) => type === 'seq-item-ind')?.offset;
  return { start: dash ?? startOf(item), opened: dash === undefined ? startOf(item) : dash + 1, end, node: item };
}

const PRINTING: ToStringOptions = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };

/** Short lists of words go on one line, as people write them. `like` is the scalar whose quotes are kept. */
function print(value: unknown, inline: boolean, like?: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node) {
      const isWord = (item: unknown): boolean => isScalar(item) && /^[^\s,]{1,30}$/.test(String(item.value));
      const isShort = node !== document.contents && node.items.length <= 12 && node.items.every(isWord);
      node.flow = inline || isShort;
    },
    Scalar(role, node) {
      if (typeof node.value !== 'string') return;
      if (inline ? node.value.includes('\n') : /^\s[^]*\n|^\n|\n\s+$/.test(node.value)) node.type = 'QUOTE_DOUBLE';
      else if (
        role !== 'key' &&
        isScalar(like) &&
        like.value !== '' &&
        like.type?.startsWith('QUOTE') &&
        !node.value.includes('\n')
      ) {
        node.type = like.type;
      }
    },
  });
  return document.toString(PRINTING).replace(/\n$/, '');
}

const printInline = (value: unknown, like?: unknown): string => print([value], true, like).slice(1, -1);

export function addEntry(place: Place, key: string | number, value: unknown): string {
  const { text, collection, index, inline } = place;
  const isFirst = index === 0;
  const near = entryAt(place, isFirst ? 0 : index - 1);
  const oneLine = (isMap(collection) ? `${printInline(key)}: ` : '') + printInline(value);
  if (collection.flow) {
    return isFirst ? put(text, near.start, near.start, `${oneLine}, `) : put(text, near.end, near.end, `, ${oneLine}`);
  }
  const column = near.start - lineStart(text, near.start);
  const block = isMap(collection) ? { [key]: value } : [value];
  const entry = inline ? (isMap(collection) ? '' : '- ') + oneLine : indented(print(block, false), column);
  const newLine = `\n${' '.repeat(column)}`;
  const at = isFirst ? near.start : lineEnd(text, near.end);
  return put(text, at, at, isFirst ? entry + newLine : newLine + entry);
}

export function removeEntry(place: Place): string {
  const { text, collection, index } = place;
  const { start, end } = entryAt(place, index);
  if (collection.flow) {
    const comma = /^\s*,[ \t]*/.exec(text.slice(end))?.[0];
    if (comma) return put(text, start, end + comma.length);
    return put(text, text.slice(0, start).replace(/,[ \t]*$/, '').length, end);
  }
  const next = lineEnd(text, end) + 1;
  const from = lineStart(text, start);
  if (!text.slice(from, start).trim()) return put(text, from, next);
  // It shares its line with the dash of the item that holds it, so what follows moves up.
  return put(text, start, text.length - text.slice(next).trimStart().length);
}

export function replaceEntry(place: Place, value: unknown): string {
  const { text, collection, index, inline } = place;
  const { start, opened, end, node } = entryAt(place, index);
  const gap = /^[ \t]+(?=[^\s#])/.exec(text.slice(opened, end))?.[0] ?? ' ';
  if (collection.flow) return put(text, opened, end, (isMap(collection) ? gap : '') + printInline(value, node));

  const staysInline = inline || (isCollection(node) && node.flow === true && node.items.length > 0);
  const column = start - lineStart(text, start);
  const printed = staysInline
    ? ` ${printInline(value, node)}`
    : print(isMap(collection) ? { k: value } : [value], false, node).replace(/^(k:|-)/, '');
  const [first = '', ...rest] = indented(printed, column).split('\n');
  // The comment on the entry's first line stays there.
  const header = /^[ \t]*?(?:[|>][\d+-]*)?([ \t]+#.*)/.exec(text.slice(opened, end))?.[1];
  const comment = header ?? (isBlock(node) ? '' : text.slice(end, lineEnd(text, end)));
  return put(text, opened, lineEnd(text, end), [first.replace(/^ /, gap) + comment, ...rest].join('\n'));
}

/** For a document that has no entries yet. */
export function writeRoot(text: string, root: Node | undefined, data: unknown): string {
  const [from = text.length, to = text.length] = root?.range ?? [];
  const before = text.slice(0, from);
  const printed = isCollection(new Document(data).contents) ? `${print(data, false)}\n` : stringify(data);
  return before + (/[^\n]$/.test(before) ? '\n' : '') + printed + text.slice(to).replace(/^\n/, '');
}
