// Where a line runs, so that it does not pass under a step and seem to end there.
import { GAP, HANDLE, NODE, type Point } from './layout.ts';

const MARGIN = GAP.x / 2;

const standsBeside = (end: Point, { x, y }: Point, side: number): boolean =>
  Math.abs(y - end.y) < NODE.height / 2 && (x - end.x) * side > 0;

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

/** From the side of a step to a lane, through the gap `towards` the other end if a step stands in between. */
export function wayToLane(end: Point, lane: number, towards: number, all: Point[]): Point[] {
  const side = lane < end.x ? -1 : 1;
  const start = { x: end.x + (side > 0 ? NODE.width : 0) + (side * HANDLE) / 2, y: end.y + NODE.height / 2 };
  if (!all.some((other) => standsBeside(end, other, side))) return [start, { x: lane, y: start.y }];
  const [x, y] = [start.x + side * (MARGIN - HANDLE / 2), start.y + (towards * (NODE.height + GAP.y)) / 2];
  return [start, { x, y: start.y }, { x, y }, { x: lane, y }];
}

/** A send-back goes round all the rows that it spans, on the side where fewer steps stand beside its ends. */
export function backLane(from: Point, to: Point, all: Point[]): number {
  const inTheWay = (side: number): number =>
    all.filter((other) => [from, to].some((end) => standsBeside(end, other, side))).length;
  const [top, bottom] = [Math.min(from.y, to.y), Math.max(from.y, to.y)];
  const spanned = all.filter(({ y }) => y > top - NODE.height && y < bottom + NODE.height).map(({ x }) => x);
  const margin = MARGIN + GAP.x / 2;
  return inTheWay(-1) < inTheWay(1) ? Math.min(...spanned) - margin : Math.max(...spanned) + NODE.width + margin;
}
