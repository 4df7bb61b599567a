import type { OutlineRequest, PageOutline } from '../page-api.ts';
import { comparable } from '../text.ts';
import { documentId, elementAt, lineageOf, takeGone } from './elements.ts';
import { hitIn } from './lines.ts';
import { Walk } from './walk.ts';

/** Reading more elements than this after each action would be felt. */
const LARGE_PAGE = 3000;
const MAX_LINE = 20_000;
const FLOATING = 'dialog[open], [role=dialog], [role=alert], [role=status], [role=menu], :popover-open';

/** What floats in sight may belong, in the DOM, to something far away. */
function holdersOfWhatFloats(): Set<Element> {
  const spots = [0.05, 0.5, 0.95];
  const inSight = spots.flatMap((x) => spots.flatMap((y) => elementAt(x * innerWidth, y * innerHeight) ?? []));
  return new Set([...inSight, ...document.querySelectorAll(FLOATING)].flatMap((element) => [...lineageOf(element)]));
}

export function outline({ band = { top: 0, bottom: innerHeight }, whole, seek }: OutlineRequest): PageOutline {
  const isPartial = !whole && document.getElementsByTagName('*').length > LARGE_PAGE;
  const kept = isPartial ? holdersOfWhatFloats() : undefined;
  const walk = new Walk(
    band,
    ({ element, box }) =>
      kept !== undefined &&
      box.height > 0 &&
      (box.bottom < band.top - innerHeight / 2 || box.top > band.bottom + innerHeight) &&
      !kept.has(element),
  );
  // Nothing behind a modal dialog can be used.
  const root = [...document.querySelectorAll('dialog:modal')].at(-1) ?? document.body ?? document.documentElement;
  const sought = seek && comparable(seek);
  const lines = (root ? walk.run(root) : []).map(({ pieces, ...line }) => ({
    ...line,
    text: line.text.slice(0, MAX_LINE),
    hit: sought && pieces ? hitIn(pieces, sought) : undefined,
  }));
  const rest = (document.scrollingElement?.scrollHeight ?? 0) - scrollY - innerHeight;
  return {
    document: documentId,

    title: document.title,
    lines,
    isPartial,
    screens: { above: Math.round(scrollY / innerHeight), below: Math.round(rest / innerHeight) },
    gone: takeGone(),
  };
}
