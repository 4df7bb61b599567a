import { getViewportForBounds, useReactFlow, useViewportStore } from '@xyflow/react';
import { useEffect, useEffectEvent, useState } from 'react';
import { NODE, type Point, type Positions } from './layout.ts';

export const LEAST_ZOOM = 0.1;
const SIDE = 92;

interface Framing {
  framing: boolean;
  /** Shows the whole team, and goes on doing so as it changes. */
  frame: () => void;
  /** Leaves the view to the user. */
  release: () => void;
}

/** Keeps the team in view until the user moves something, and from then on only the chosen step. */
export function useFraming(positions: Positions, chosen: string | undefined): Framing {
  const flow = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const [framing, setFraming] = useState(true);

  useEffect(() => {
    const points = Object.values(positions);
    if (!framing || width === 0 || points.length === 0) return;
    const span = (axis: keyof Point): [number, number] => {
      const values = points.map((point) => point[axis]);
      return [Math.min(...values), Math.max(...values) - Math.min(...values)];
    };
    const [[x, across], [y, down]] = [span('x'), span('y')];
    // The send-backs run round the sides.
    const bounds = { x: x - SIDE, y, width: across + NODE.width + 2 * SIDE, height: down + NODE.height };
    const padding = { x: '4px', top: '28px', bottom: '56px' } as const;
    void flow.setViewport(getViewportForBounds(bounds, width, height, LEAST_ZOOM, 1, padding));
  }, [flow, framing, positions, width, height]);

  const reveal = useEffectEvent((key: string) => {
    const point = positions[key];
    if (!point || framing) return;
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [point.x * zoom + x, point.y * zoom + y];
    if (left > -NODE.width * zoom && left < width && top > -NODE.height * zoom && top < height) return;
    void flow.setCenter(point.x + NODE.width / 2, point.y + NODE.height / 2, { zoom });
  });
  useEffect(() => {
    if (chosen) reveal(chosen);
  }, [chosen]);

  return { framing, frame: () => setFraming(true), release: () => setFraming(false) };
}
