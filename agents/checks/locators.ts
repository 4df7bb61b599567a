// From an element to the words that find it again in another session, and back.
import type { Locator } from '../../shared/checks.ts';
import type { Handle } from '../browser/refs.ts';
import { says } from '../browser/says.ts';
import type { Line, Snapshot } from '../browser/snapshot.ts';
import { clip, comparable } from '../browser/text.ts';

/** A time, a date or an id will be another the next time. */
export const isSteady = (text: string): boolean =>
  !/\d:\d\d|\d{4}|\d ?(ms|[a-z]+ ago)\b|[秒钟时]前|\b(?=[a-f]*\d)[\da-f]{8}/i.test(text);

/** The cells and other words that share a control's row. */
function rowOf({ lines }: Snapshot, line: Line): string[] {
  const others = lines.filter((other) => other !== line && line.row !== undefined && other.row === line.row);
  return others.flatMap(({ text }) => text.split('|').map((cell) => cell.trim())).filter(Boolean);
}

function inRow(snapshot: Snapshot, lines: Line[], row: string): Line[] {
  const sought = comparable(row);
  const rows = lines.map((line) => rowOf(snapshot, line).map(comparable));
  const whole = lines.filter((_, at) => rows[at]?.includes(sought));
  return whole.length > 0 ? whole : lines.filter((line) => says(rowOf(snapshot, line).join(' '), row));
}

/** All that fit, whatever the position. With no role, plain text that the snapshot sought will do too. */
export function matchesOf(snapshot: Snapshot, { role, name, row }: Locator): Handle[] {
  const controls = snapshot.lines.filter(
    ({ handle, text }) => handle && (!role || handle.role === role) && (!name || comparable(text) === comparable(name)),
  );
  const hits = role ? [] : snapshot.lines.filter(({ hit, text }) => hit && (hit.share === 1 || says(text, name ?? '')));
  const named = [controls, hits.filter(({ hit }) => hit?.share === 1), hits].find(({ length }) => length > 0) ?? [];
  const lines = row ? inRow(snapshot, named, row) : named;
  return [...new Set(lines.flatMap(({ handle, hit }) => handle ?? hit?.handle ?? []))];
}

/** `sought` is the text by which the agent named it, if it did. */
export function locatorOf(handle: Handle, snapshot: Snapshot | undefined, sought?: string): Locator {
  const plain: Locator =
    handle.role === 'text' ? { name: sought ?? handle.name } : { role: handle.role, name: handle.name || undefined };
  const line = snapshot?.lines.find((each) => (each.handle ?? each.hit?.handle) === handle);
  if (!snapshot || !line) return plain;
  const matches = matchesOf(snapshot, plain);
  // Of a very large page only a part was read, and the rest may hold others.
  if (matches.length <= 1 && !snapshot.isPartial) return plain;
  const row = rowOf(snapshot, line)
    .filter((words) => isSteady(words) && clip(words, 80) === words)
    .sort((a, b) => Number(/\p{L}/u.test(b)) - Number(/\p{L}/u.test(a)))
    .slice(0, 5)
    .find((words) => matchesOf(snapshot, { ...plain, row: words }).every((match) => match === handle));
  if (row) return { ...plain, row };
  return matches.length > 1 ? { ...plain, position: matches.indexOf(handle) + 1 } : plain;
}
