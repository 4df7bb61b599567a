// The lines of send-backs, kept apart from each other, and their labels.
import { backLane, wayToLane } from './lanes.ts';
import { GAP, type Point } from './layout.ts';

/** Fixed, since measuring a label would lay the page out once for each. */
export const NOTE = { width: 64, height: 18 };
const APART = 12;
const CORNER = 10;

export interface BackWay {
  path: string;
  note: Point;
}

function rounded(points: Point[]): string {
  const near = (corner: Point, { x, y }: Point): string => {
    const share = Math.min(0.5, CORNER / (Math.hypot(x - corner.x, y - corner.y) || 1));
    return `${corner.x + (x - corner.x) * share},${corner.y + (y - corner.y) * share}`;
  };
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    const at = `${point.x},${point.y}`;
    if (!before) return `M${at}`;
    return after ? `L${near(point, before)}Q${at} ${near(point, after)}` : `L${at}`;
  });
  return parts.join('');
}

/** Each way that it gives keeps clear of those that it gave before. */
export function backWays(all: Point[]): (from: Point, to: Point) => BackWay {
  const lanes: { x: number; top: number; bottom: number }[] = [];
  const notes: Point[] = [];
  return (from, to) => {
    const lane = { x: backLane(from, to, all), top: Math.min(from.y, to.y), bottom: Math.max(from.y, to.y) };
    while (lanes.some(({ x, top, bottom }) => Math.abs(x - lane.x) < APART && top <= lane.bottom && lane.top <= bottom))
      lane.x += lane.x < from.x ? -APART : APART;
    lanes.push(lane);

    const up = to.y <= from.y ? -1 : 1;
    const out = wayToLane(from, lane.x, up, all);
    const note = { x: lane.x, y: from.y - GAP.y / 2 };
    while (notes.some(({ x, y }) => Math.abs(x - note.x) < NOTE.width && Math.abs(y - note.y) <= NOTE.height))
      note.y -= NOTE.height + 3;
    notes.push(note);
    return { path: rounded([...out, ...wayToLane(to, lane.x, -up, all).toReversed()]), note };
  };
}
