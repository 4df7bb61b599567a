// Where a line runs, so that it does not pass under a step and seem to end there.
import { GAP, NODE, type Point } from './layout.ts';

const MARGIN = GAP.x / 2;

/** The x along which a line passes the rows between two steps. Nothing when there are none. */
export function forwardLane(from: Point, to: Point, all: Point[]): number | undefined {
  const between = all.filter(({ y }) => y >= from.y + NODE.height && y + NODE.height <= to.y);
  if (between.length === 0) return undefined;
  const [start, end] = [from.x + NODE.width / 2, to.x + NODE.width / 2];
  const detour = (lane: number): number => Math.abs(lane - start) + Math.abs(lane - end);
  return [start, end, ...between.flatMap(({ x }) => [x - MARGIN, x + NODE.width + MARGIN])]
    .sort((a, b) => detour(a) - detour(b))
    .find((lane) => between.every(({ x }) => lane <= x - MARGIN || lane >= x + NODE.width + MARGIN));
}

/** A send-back goes round all the rows that it spans, on the side where fewer steps stand beside its ends. */
export function backLane(from: Point, to: Point, all: Point[]): number {
  const inTheWay = (side: number): number =>
    all.filter(({ x, y }) => [from, to].some((end) => Math.abs(y - end.y) < NODE.height / 2 && (x - end.x) * side > 0))
      .length;
  const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
  const spanned = all.filter(({ y }) => y > top - NODE.height && y < bottom + NODE.height).map(({ x }) => x);
  // A longer one goes further out, so that two do not run along each other.
  const margin = MARGIN + Math.min(GAP.x, (bottom - top) / 12);
  return inTheWay(-1) < inTheWay(1) ? Math.min(...spanned) - margin : Math.max(...spanned) + NODE.width + margin;
}
