// What a model is told of a snapshot: the view, what has changed, or what matches.
import { diffArrays } from 'diff';
import type { Handle, Refs } from './refs.ts';
import type { Line, Snapshot } from './snapshot.ts';
import { clip, comparable } from './text.ts';

type Outline = Pick<Snapshot, 'lines' | 'screens' | 'isPartial' | 'refs'>;

// In bytes, which follow tokens more closely than characters do when a page is in Chinese.
/** A page this short is given whole, which costs less than scrolling to the rest. */
const SHORT_PAGE_BYTES = 2500;
const MAX_VIEW_BYTES = 6000;
const MAX_CHANGE_BYTES = 2500;
const MAX_LINE_CHARACTERS = 1500;
const MAX_REMOVED_LINES = 3;
const MAX_HEADINGS = 6;
/** Up to this many matches are each shown with what follows them. */
const FEW_MATCHES = 5;

export const nameOf = ({ role, name }: Pick<Handle, 'role' | 'name'>, length = 300): string =>
  name ? `${role} ${JSON.stringify(clip(name, length))}` : role;

function bodyOf({ text, handle, state }: Line): string {
  const body = handle ? [nameOf({ role: handle.role, name: text }), state].filter(Boolean).join(' ') : text;
  // A page must not be able to write a control that is not there.
  return body.replace(/\[(e\d+)\]/g, '($1)');
}

// Having scrolled to a target is no change.
const keyOf = ({ handle, text, state }: Line): string =>
  `${handle?.serial} ${text} ${handle?.role === 'scrollable' ? '' : state}`;
const sizeOf = (lines: Line[]): number =>
  lines.reduce((sum, { text, state = '', handle }) => sum + Buffer.byteLength(text + state) + (handle ? 16 : 1), 0);

const written = (line: Line, refs: Refs): string =>
  line.handle ? `[${refs.refOf(line.handle)}] ${bodyOf(line)}` : clip(bodyOf(line), MAX_LINE_CHARACTERS);

/** As many lines as fit, and then how many did not. */
function fit(lines: Line[], bytes: number, refs: Refs, mark = ''): string[] {
  const texts: string[] = [];
  let used = 0;
  for (const line of lines) {
    const text = mark + written(line, refs);
    used += Buffer.byteLength(text) + 1;
    if (used > bytes && texts.length > 0) return [...texts, `(${lines.length - texts.length} more lines; use find)`];
    texts.push(text);
  }
  return texts;
}

function summarize(where: string, nearestFirst: Line[], screens: number): string[] {
  if (nearestFirst.length === 0) return [];
  const headings = nearestFirst.filter(({ text, handle }) => !handle && /^#+ /.test(text)).slice(0, MAX_HEADINGS);
  const named = headings.map(({ text }) => clip(bodyOf({ text: text.replace(/^#+ /, ''), place: 'above' }), 40));
  const amount = screens > 1 ? `${screens} screens` : 'More';
  return [`(${amount} ${where}${named.length > 0 ? `, with: ${named.join('; ')}` : ''})`];
}

export function describeView({ lines, screens, isPartial, refs }: Outline): string[] {
  if (lines.length === 0) return ['(The page is empty.)'];
  if (!isPartial && sizeOf(lines) <= SHORT_PAGE_BYTES) return fit(lines, Infinity, refs);
  const { above = [], within = [], below = [] } = Object.groupBy(lines, ({ place }) => place);
  return [
    ...summarize('above', above.toReversed(), screens.above),
    ...fit(within, MAX_VIEW_BYTES, refs),
    ...summarize('below', below, screens.below),
  ];
}

/** Whether anything differs, leaving aside the line of the control `except`. */
export function differ(before: Outline, after: Outline, except?: Handle): boolean {
  const keys = ({ lines }: Outline): string =>
    lines.flatMap((line) => (except && line.handle === except ? [] : keyOf(line))).join('\n');
  return keys(before) !== keys(after);
}

/** A lone figure, or a line that has only moved, means little without the words before it. */
function placed(line: Line, lines: Line[], came: Line[], moved: Set<string>): Line {
  const isMoved = moved.has(keyOf(line));
  if (!isMoved && (line.handle || /\p{L}/u.test(line.text))) return line;
  const at = lines.indexOf(line);
  if (came.includes(lines[at - 1] ?? line)) return line;
  const words = lines.slice(0, at).findLast(({ text }) => /^[^(]*\p{L}/u.test(text));
  const remark = words ? ` (after ${JSON.stringify(clip(words.text, 40))})` : '';
  return line.handle
    ? { ...line, state: `${line.state ?? ''}${remark}`.trim() }
    : { ...line, text: line.text + remark };
}

/** The lines that came and went, or the whole view if that says it better. */
export function describeChange(before: Outline, after: Outline): string[] {
  const hasMoved = before.screens.above !== after.screens.above;
  if (before.isPartial !== after.isPartial || (after.isPartial && hasMoved)) return describeView(after);
  if (!differ(before, after)) return ['(No change in text or controls.)'];
  const changes = diffArrays(before.lines.map(keyOf), after.lines.map(keyOf), { maxEditLength: 400 });
  if (!changes?.some(({ added, removed }) => !added && !removed)) return describeView(after);

  const [old, fresh] = [before.lines.values(), after.lines.values()];
  const came: Line[] = [];
  const went: Line[] = [];
  for (const { added, removed, count } of changes) {
    for (let left = count; left > 0; left--) {
      const [was, is] = [added ? undefined : old.next().value, removed ? undefined : fresh.next().value];
      if (removed && was) went.push(was);
      if (added && is) came.push(is);
    }
  }
  const stayed = new Set(came.map(({ handle }) => handle));
  const moved = new Set(went.map(keyOf));
  const lost = went.filter(({ handle }) => !handle || !stayed.has(handle));
  const gone =
    lost.length > MAX_REMOVED_LINES ? [`(${lost.length} lines)`] : lost.map((line) => clip(bodyOf(line), 80));
  const isLarge = sizeOf(came) > MAX_CHANGE_BYTES;
  const above = isLarge ? came.filter(({ place }) => place === 'above') : [];
  const shown = isLarge
    ? came.filter(({ place }) => place !== 'above')
    : came.map((line) => placed(line, after.lines, came, moved));
  const room = Math.max(MAX_CHANGE_BYTES, sizeOf(came.filter(({ place }) => place === 'within')));
  return [
    ...gone.map((text) => `- ${text}`),
    ...(above.length > 0 ? [`+ (${above.length} lines above)`] : []),
    ...fit(shown, Math.min(room, MAX_VIEW_BYTES), after.refs, '+ '),
  ];
}

/** Of a long line, the part around the match. */
function around(line: Line, wanted: string): Line {
  const start = line.handle ? 0 : line.text.toLowerCase().indexOf(wanted.trim().toLowerCase()) - 150;
  const text = start > 0 ? `…${line.text.slice(start).toWellFormed()}` : line.text;
  return line.handle || line.text.length <= 400 ? line : { ...line, text: clip(text, 400) };
}

export function describeMatches({ lines, refs }: Outline, wanted: string): string[] {
  const sought = comparable(wanted);
  const matches = lines.flatMap((line, at) => (comparable(bodyOf(line)).includes(sought) ? [at] : []));
  if (matches.length === 0) return ['(No line holds that text.)'];
  const withContext = (at: number): Line[] => {
    const row = lines[at]?.row;
    const near = lines.slice(Math.max(0, at - 4), at + 5);
    if (row !== undefined) return near.filter((line) => line.row === row);
    return lines.slice(at, at + (matches.length <= FEW_MATCHES ? 3 : 1));
  };
  const shown = [...new Set(matches.flatMap(withContext))].map((line) => around(line, wanted));
  return fit(shown, MAX_CHANGE_BYTES, refs);
}
