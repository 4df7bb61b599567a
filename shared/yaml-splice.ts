// Changes to YAML text that leave every other byte as it was. Printing a parsed document would respace all of it.
import { isMap, isNode, isScalar, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { isRecord } from './is-record.ts';
import { ProblemError } from './problems.ts';
import { addEntry, removeEntry, replaceEntry, writeRoot } from './yaml-entries.ts';

/** Keys and indexes, as in a `Finding`. */
export type YamlPath = readonly (string | number)[];

type Collection = YAMLMap | YAMLSeq;

/** Equal data give equal text, in whatever order their keys are. */
const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, inner: unknown) =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

export const sameData = (one: unknown, other: unknown): boolean => canonical(one) === canonical(other);

const valueAt = (data: unknown, path: YamlPath): unknown =>
  path.reduce<unknown>((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], data);

/**
 * Sets the value at `path`, making the maps that lead to it; `undefined` removes the key or the item. Of a map or a
 * sequence, only what differs is rewritten. Throws a `ProblemError` when the text is not YAML, or cannot be changed
 * there alone. Lines end with `\n`.
 */
export function setYaml(text: string, path: YamlPath, value: unknown): string {
  const old = valueAt(dataOf(text), path);
  if (sameData(old, value)) return text;
  if (Array.isArray(old) && Array.isArray(value) && old.length > 0 && value.length > 0) {
    return setItems(text, path, old, value);
  }
  const isFilled = (data: unknown): data is Record<string, unknown> => isRecord(data) && canonical(data) !== '{}';
  if (!isFilled(old) || !isFilled(value)) return splice(text, path, value, false);
  // New keys come first, so that the map is never empty on the way.
  const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
  return [...keys].reduce((changed, key) => setYaml(changed, [...path, key], value[key]), text);
}

/** Inserts an item. The last part of `path` is the index that it will have. */
export const insertYaml = (text: string, path: YamlPath, value: unknown): string => splice(text, path, value, true);

function setItems(text: string, path: YamlPath, old: unknown[], items: unknown[]): string {
  const shortest = Math.min(old.length, items.length);
  let tail = 0;
  while (tail < shortest && sameData(old.at(-1 - tail), items.at(-1 - tail))) tail++;
  const paired = shortest - tail;
  let changed = text;
  for (const [index, item] of items.slice(0, items.length - tail).entries()) {
    changed = (index < paired ? setYaml : insertYaml)(changed, [...path, index], item);
  }
  for (let extra = old.length; extra > items.length; extra--) changed = setYaml(changed, [...path, paired], undefined);
  return changed;
}

/** An edit reads the text that the one before it made, more than once. */
let latest: { text: string; data: unknown } | undefined;

function dataOf(text: string): unknown {
  if (latest?.text === text) return latest.data;
  const document = parseDocument(text, { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new ProblemError('yamlBroken', { detail: error.message });
  latest = { text, data: document.toJS() ?? {} };
  return latest.data;
}

function changedData(data: unknown, [key, ...rest]: YamlPath, value: unknown, insert: boolean): unknown {
  if (key === undefined) return value;
  if (typeof key === 'string') {
    const map = isRecord(data) ? data : {};
    return { ...map, [key]: changedData(map[key], rest, value, insert) };
  }
  const items: unknown[] = Array.isArray(data) ? data : [];
  const item = changedData(items[key], rest, value, insert);
  return items.toSpliced(key, insert && rest.length === 0 ? 0 : 1, ...(item === undefined ? [] : [item]));
}

/** Each result is read back, because what stands near by can change its meaning: a block of text swallows comments. */
function splice(text: string, path: YamlPath, value: unknown, insert: boolean): string {
  const wanted = changedData(dataOf(text), path, value, insert);
  for (const inline of [false, true]) {
    const changed = rewrite(text, path, {
      wanted,
      inline,
      change: insert ? 'add' : value === undefined ? 'remove' : 'set',
    });
    try {
      if (sameData(dataOf(changed), wanted)) return changed;
    } catch {
      continue;
    }
  }
  throw new ProblemError('yamlNotEditable', { path: path.join('.') });
}

interface Rewrite {
  /** The whole document's data afterwards. */
  wanted: unknown;
  inline: boolean;
  change: 'add' | 'remove' | 'set';
}

const holds = (node: unknown, key: string | number | undefined): node is Collection =>
  (typeof key === 'number' ? isSeq(node) : key !== undefined && isMap(node)) && (node as Collection).items.length > 0;

function rewrite(text: string, path: YamlPath, { wanted, inline, change }: Rewrite): string {
  const { contents } = parseDocument(text, { keepSourceTokens: true });
  if (!holds(contents, path[0])) return writeRoot(text, isNode(contents) ? contents : undefined, wanted);
  let collection: Collection = contents;
  for (const [depth, key] of path.entries()) {
    const isLast = depth === path.length - 1;
    const index: number = isMap(collection)
      ? collection.items.findIndex((pair) => isScalar(pair.key) && String(pair.key.value) === key)
      : Number(key);
    const { length } = collection.items;
    const at = index < 0 ? length : Math.min(index, length);
    const value = valueAt(wanted, [...path.slice(0, depth), typeof key === 'number' ? at : key]);
    const place = { text, collection, index: at, inline };
    if (at === length || (isLast && change === 'add')) return addEntry(place, key, value);
    if (isLast && change === 'remove') return removeEntry(place);
    const inner: unknown = isMap(collection) ? collection.items[index]?.value : collection.items[index];
    if (!holds(inner, path[depth + 1])) return replaceEntry(place, value);
    // A block has no way to be empty, so it becomes `{}` or `[]`.
    if (change === 'remove' && depth === path.length - 2 && inner.items.length === 1) return replaceEntry(place, value);
    collection = inner;
  }
  return text;
}
