// What a model is told of a snapshot: the view, what has changed, or what matches.
import { diffArrays } from 'diff';
import type { Line } from './outline.ts';
import type { Snapshot } from './snapshot.ts';
import { clip, comparable } from './text.ts';

type Outline = Pick<Snapshot, 'lines' | 'viewport'>;

/** A page this short is given whole, which costs less than scrolling to the rest. */
const SHORT_PAGE_CHARACTERS = 2500;
const MAX_VIEW_CHARACTERS = 7000;
const MAX_CHANGE_CHARACTERS = 2500;
const MAX_REMOVED_LINES = 5;
const MAX_HEADINGS = 8;

const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);

/** As many lines as fit, and then how many did not. */
function fit(texts: string[], characters: number): string[] {
  let used = 0;
  const kept = texts.filter((text) => (used += text.length + 1) <= characters);
  return kept.length < texts.length ? [...kept, `(${texts.length - kept.length} more lines; use find)`] : kept;
}

function summarize(where: string, lines: Line[]): string[] {
  if (lines.length === 0) return [];
  const headings = textsOf(lines).filter((text) => /^#+ /.test(text));
  const named = headings.slice(0, MAX_HEADINGS).map((text) => clip(text.replace(/^#+ /, ''), 40));
  return [
    `(${lines.length} lines ${where}${named.length > 0 ? `, with: ${named.join('; ')}` : ''}. Use scroll or find.)`,
  ];
}

export function describeView({ lines, viewport }: Outline): string[] {
  if (lines.length === 0) return ['(The page is empty.)'];
  if (textsOf(lines).join('\n').length <= SHORT_PAGE_CHARACTERS) return textsOf(lines);
  const {
    above = [],
    within = [],
    below = [],
  } = Object.groupBy(lines, ({ box }) =>
    box.y + box.height <= 0 ? 'above' : box.y >= viewport.height ? 'below' : 'within',
  );
  return [...summarize('above', above), ...fit(textsOf(within), MAX_VIEW_CHARACTERS), ...summarize('below', below)];
}

export const differ = (before: Outline, after: Outline): boolean =>
  textsOf(before.lines).join('\n') !== textsOf(after.lines).join('\n');

/** The lines that went and came, or the whole view if that says it better. */
export function describeChange(before: Outline, after: Outline): string[] {
  if (!differ(before, after)) return ['(No change in text or controls.)'];
  const changes = diffArrays(textsOf(before.lines), textsOf(after.lines), { maxEditLength: 200 });
  if (!changes?.some(({ added, removed }) => !added && !removed)) return describeView(after);
  const texts = changes.flatMap(({ added, removed, value }) => {
    if (added) return value.map((text) => `+ ${text}`);
    if (!removed) return [];
    const shown = value.slice(0, MAX_REMOVED_LINES).map((text) => `- ${clip(text, 100)}`);
    return shown.length < value.length ? [...shown, `- (${value.length - shown.length} more lines)`] : shown;
  });
  return texts.join('\n').length <= MAX_CHANGE_CHARACTERS ? texts : describeView(after);
}

export function describeMatches({ lines }: Outline, wanted: string): string[] {
  const matches = textsOf(lines).filter((text) => comparable(text).includes(comparable(wanted)));
  return matches.length > 0 ? fit(matches, MAX_CHANGE_CHARACTERS) : ['(No line holds that text.)'];
}
