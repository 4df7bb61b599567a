// A large team seen from far away. The browser's work in each frame grows with the number of boxes, so there are few.
import { type NodeProps, ViewportPortal } from '@xyflow/react';
import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';
import { type StepState, useStepState } from '../run/step-facts.ts';
import { NODE, type Positions } from './layout.ts';
import type { LinkEdge } from './links.tsx';
import type { FlowNode } from './StepNode.tsx';

const MOST_LETTERS = 10;
const PLAIN = 'border-edge bg-raised text-soft';
const LOOKS: Partial<Record<StepState | 'error' | 'warning', string>> = {
  running: 'border-accent-fill bg-accent-fill text-white',
  waiting: 'border-warn bg-warn-wash text-warn',
  warning: 'border-warn bg-warn-wash text-warn',
  passed: 'border-good/50 bg-good-wash text-good',
  failed: 'border-bad bg-bad-wash text-bad',
  error: 'border-bad bg-bad-wash text-bad',
};

/** A step as its name and its colour. */
export const FarStep = memo(function FarStep({
  data: { step, findings, teamId },
  selected,
}: NodeProps<FlowNode>): ReactNode {
  const state = useStepState(teamId, step.id);
  const flag = findings && (findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning');
  const letters = Array.from(step.key);
  return (
    <div
      className={clsx(
        'h-full rounded-xl border-4 text-center text-3xl/17 font-medium whitespace-nowrap',
        LOOKS[state ?? flag ?? 'pending'] ?? PLAIN,
        selected && 'ring-8 ring-accent/60',
      )}
    >
      {letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join('')}…` : step.key}
    </div>
  );
});

/** All the lines of each kind as one path. */
export const FarLines = memo(function FarLines({
  links,
  positions,
}: {
  links: LinkEdge[];
  positions: Positions;
}): ReactNode {
  const { width, height } = NODE;
  function pathOf({ source, target, data }: LinkEdge): string {
    const [from, to] = [positions[source], positions[target]];
    if (!from || !to) return '';
    if (data?.way) return data.way.path;
    return `M${from.x + width / 2},${from.y + height}L${to.x + width / 2},${to.y}`;
  }
  const paths = (kind: LinkEdge['type']): string =>
    links
      .filter(({ type }) => type === kind)
      .map(pathOf)
      .join('');
  return (
    <ViewportPortal>
      <svg aria-hidden className="absolute -z-1 overflow-visible" fill="none" strokeWidth={4}>
        <path d={paths('needs')} className="stroke-edge" />
        <path d={paths('back')} className="stroke-warn" />
      </svg>
    </ViewportPortal>
  );
});
