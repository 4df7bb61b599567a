import dagre from '@dagrejs/dagre';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { SketchStep } from '../sketch.ts';

export const NODE = { width: 216, height: 76 };
/** The width of a dot from which lines are drawn. */
export const HANDLE = 10;
export const GAP = { x: 40, y: 48 };

export interface Point {
  x: number;
  y: number;
}
export type Positions = Record<string, Point>;

/** Where the user put the steps, by team file. It is kept in the window, so that moving a step changes no file. */
export const usePinned = create<Record<string, Positions | undefined>>()(
  persist(() => ({}), { name: 'team-positions' }),
);

export const pin = (file: string, positions: Positions | undefined): void =>
  void usePinned.setState({ [file]: positions });

/** All that a layout depends on. */
export type Outline = Pick<SketchStep, 'key' | 'needs'>[];

function layOut(steps: Outline): Positions {
  const graph = new dagre.graphlib.Graph();
  // Upside down and with its lines reversed, so that each step stands in the first row in which it can start.
  graph.setGraph({ nodesep: GAP.x, ranksep: GAP.y, rankdir: 'BT', ranker: 'longest-path' });
  // By number, since the library keeps its nodes in a plain object and a step may be called "constructor".
  const numbers = new Map(steps.map(({ key }, index) => [key, String(index)]));
  for (const number of numbers.values()) graph.setNode(number, { ...NODE });
  for (const [index, { needs }] of steps.entries()) {
    for (const need of needs.flatMap((id) => numbers.get(id) ?? [])) graph.setEdge(String(index), need, {});
  }
  dagre.layout(graph, { disableOptimalOrderHeuristic: steps.length > 60 });
  return Object.fromEntries(
    steps.map(({ key }, index) => {
      const { x, y } = graph.node(String(index)) as Point;
      return [key, { x: x - NODE.width / 2, y: y - NODE.height / 2 }];
    }),
  );
}

const overlap = (a: Point, b: Point): boolean => Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height;

/** A step that the user has not placed goes in the first free spot below those that it needs. */
export function positionsOf(steps: Outline, pinned: Positions = {}): Positions {
  const placed = new Map(Object.entries(pinned).filter(([key]) => steps.some((step) => step.key === key)));
  if (placed.size === 0) return layOut(steps);
  for (const { key, needs } of steps.filter((step) => !placed.has(step.key))) {
    const others = [...placed.values()];
    const above = needs.flatMap((need) => placed.get(need) ?? []);
    const lowest = (above.length > 0 ? above : others).reduce((a, b) => (b.y > a.y ? b : a));
    const spot = { x: lowest.x, y: lowest.y + NODE.height + GAP.y };
    while (others.some((other) => overlap(other, spot))) spot.x += NODE.width + GAP.x;
    placed.set(key, spot);
  }
  return Object.fromEntries(placed);
}
