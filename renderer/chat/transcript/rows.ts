import type { Item } from '../../../shared/run-view.ts';
import { piecesOf, SHORTEST_CUT } from '../markdown/pieces.ts';

/** `copied` is what a piece of a reply offers to copy: all of it for the last, and none of it for the others. */
export type RowItem = Item & { copied?: string };

const known = new WeakMap<Item, RowItem[]>();

/** A long reply takes several rows, so that only what is in view is parsed and drawn. */
export function rowsOf(item: Item): RowItem | RowItem[] {
  if (item.kind !== 'reply' || item.text.length < SHORTEST_CUT) return item;
  const rows =
    known.get(item) ??
    piecesOf(item.text).map((text, index, { length }) => ({
      ...item,
      text,
      ...(index > 0 && { key: `${item.key}/${index}`, reasoning: undefined }),
      copied: index === length - 1 ? item.text : '',
    }));
  known.set(item, rows);
  return rows;
}

/** Left to itself the list guesses small rows, and would draw dozens of tall ones at its start and again at its end. */
export const usualHeight = (rows: RowItem[]): number | undefined =>
  rows.length > 20 && rows.filter(({ key }) => key.includes('/')).length > rows.length / 2 ? 600 : undefined;
