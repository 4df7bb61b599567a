import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import type { SketchStep } from '../sketch.ts';
import { HANDLES } from './handles.ts';
import { NODE, type Positions } from './layout.ts';
import type { FlowNode } from './StepNode.tsx';
import type { Detail } from './use-detail.ts';

/** The steps at rest. A change of detail leaves those that it does not reach the same objects. */
export function useNodes(
  steps: SketchStep[],
  positions: Positions,
  findings: Finding[],
  teamId: string | undefined,
  detail: Detail,
): FlowNode[] {
  const { t } = useTranslation();
  const looks = useMemo(() => {
    const byStep = Map.groupBy(findings, ({ path }) => path[0] === 'steps' && path[1]);
    const near = steps.map((step): FlowNode => ({
      id: step.key,
      type: 'near',
      position: positions[step.key] ?? { x: 0, y: 0 },
      ...NODE,
      measured: NODE,
      handles: HANDLES,
      ariaLabel: t('teams.stepLabel', { id: step.key }),
      data: { step, findings: byStep.get(step.index), teamId },
    }));
    return near.map((node) => ({ near: node, far: { ...node, type: 'far' as const } }));
  }, [steps, positions, findings, teamId, t]);
  return useMemo(() => looks.map((look, index) => look[detail.has(index) ? 'near' : 'far']), [looks, detail]);
}
