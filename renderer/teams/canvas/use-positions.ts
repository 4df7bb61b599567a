import { useMemo } from 'react';
import type { SketchStep } from '../sketch.ts';
import { type Outline, type Positions, positionsOf, usePinned } from './layout.ts';

/** Typing in a step's form does not lay the team out again. */
export function usePositions(file: string, steps: SketchStep[]): Positions {
  const pinned = usePinned((all) => all[file]);
  const outline = useMemo(() => JSON.stringify(steps.map(({ key, needs }) => ({ key, needs }))), [steps]);
  return useMemo(() => positionsOf(JSON.parse(outline) as Outline, pinned), [outline, pinned]);
}
