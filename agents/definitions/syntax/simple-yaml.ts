const FIELD = /^([A-Za-z][\w-]{0,99}):(?: +(.*))?$/;
const ITEM = /^( *)- +(.*)$/;
const NO_TEXT = /^(true|false|null)$/i;

/** Nothing when it is not plainly a text, a count or a switch. */
function scalar(text: string): unknown {
  if (/^"[^"\\]*"$|^'[^']*'$/.test(text)) return text.slice(1, -1);
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  if (text === 'true' || text === 'false') return text === 'true';
  return /^\p{L}/u.test(text) && !/:( |$)| #/.test(text) && !NO_TEXT.test(text) ? text : undefined;
}

function value(text: string): unknown {
  const inner = /^\[([^[\]{}]*)\]$/.exec(text)?.[1];
  if (inner === undefined) return scalar(text);
  const items = inner.trim() ? inner.split(',').map((item) => scalar(item.trim())) : [];
  return items.includes(undefined) ? undefined : items;
}

/**
 * Reads flat fields of scalars and lists as YAML does, and gives nothing for anything else. Most front matter is no
 * more than that, and the full parser would take most of the time that a thousand agents need to load.
 */
export function simpleYaml(lines: string[]): Record<string, unknown> | undefined {
  const fields = new Map<string, unknown>();
  let list: { key: string; items: unknown[]; indent?: string } | undefined;
  for (const written of lines) {
    if (/[^\S ]|\p{Cc}/u.test(written)) return undefined;
    const line = written.trimEnd();
    if (!line) continue;
    const [, indent, item] = ITEM.exec(line) ?? [];
    if (list && item !== undefined && (list.indent ??= indent) === indent) {
      list.items.push(scalar(item));
      if (list.items.at(-1) === undefined) return undefined;
      fields.set(list.key, list.items);
      continue;
    }
    const [, key, text] = FIELD.exec(line) ?? [];
    const read = text === undefined ? null : value(text);
    if (!key || read === undefined || fields.has(key) || NO_TEXT.test(key)) return undefined;
    fields.set(key, read);
    list = text === undefined ? { key, items: [] } : undefined;
  }
  return Object.fromEntries(fields);
}
