import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
  MarkerType,
  Position,
} from '@xyflow/react';
import type { TFunction } from 'i18next';
import type { ReactNode } from 'react';
import { DEFAULT_SEND_BACKS } from '../../../shared/teams/schema.ts';
import type { SendBack } from '../../../shared/teams/view.ts';
import type { Link } from '../edit/edits.ts';
import { asMap, asText, type SketchStep } from '../sketch.ts';
import { backLane, forwardLane } from './lanes.ts';
import { GAP, HANDLE, NODE, type Positions } from './layout.ts';

export type LinkEdge = Edge<{ link: Link; note?: string; lane?: number }, Link['kind']>;

const BEND = GAP.y - HANDLE;
const COLOURS = { needs: 'var(--color-faint)', back: 'var(--color-warn)' };

function edgeOf(link: Link, positions: Positions, t: TFunction, note?: string): LinkEdge {
  const { kind, from, to } = link;
  const [start, end] = [positions[from], positions[to]];
  const lane = start && end && (kind === 'back' ? backLane : forwardLane)(start, end, Object.values(positions));
  return {
    id: `${kind}/${from}/${to}`,
    type: kind,
    source: from,
    target: to,
    sourceHandle: kind,
    targetHandle: `${kind}-in`,
    ariaLabel: t(`teams.link.${kind}`, { from, to }),
    markerEnd: { type: MarkerType.ArrowClosed, color: COLOURS[kind], width: 14, height: 14 },
    data: { link, note, lane },
  };
}

/** A run may send a failure back to the owners of its files, along a way that the file does not name. */
export function edgesOf(steps: SketchStep[], positions: Positions, sendBacks: SendBack[], t: TFunction): LinkEdge[] {
  const keys = new Set(steps.map(({ key }) => key));
  return steps.flatMap(({ key, needs, goto, fields }) => {
    const taken = sendBacks.filter(({ from }) => from === key).flatMap(({ to }) => to);
    const max = asText(asMap(fields.onFail).max) || DEFAULT_SEND_BACKS;
    const backs = [...new Set([goto ?? '', ...taken])].filter((to) => keys.has(to) && to !== key);
    return [
      ...needs.filter((from) => keys.has(from)).map((from) => edgeOf({ kind: 'needs', from, to: key }, positions, t)),
      ...backs.map((to) => {
        const count = taken.filter((each) => each === to).length;
        const note = count > 0 ? t('teams.link.sent', { count }) : t('teams.link.most', { max });
        return {
          ...edgeOf({ kind: 'back', from: key, to }, positions, t, note),
          className: count > 0 ? 'taken' : undefined,
        };
      }),
    ];
  });
}

function Needs(props: EdgeProps<LinkEdge>): ReactNode {
  const { sourceX, sourceY, targetX, targetY, data, markerEnd } = props;
  const lane = data?.lane;
  if (lane === undefined) return <BaseEdge path={getBezierPath(props)[0]} markerEnd={markerEnd} />;
  const [top, bottom] = [sourceY + BEND, targetY - BEND];
  const out = `M${sourceX},${sourceY} C${sourceX},${top} ${lane},${sourceY} ${lane},${top}`;
  return (
    <BaseEdge
      path={`${out} V${bottom} C${lane},${targetY} ${targetX},${bottom} ${targetX},${targetY}`}
      markerEnd={markerEnd}
    />
  );
}

function Back({ sourceX, sourceY, targetX, targetY, data, markerEnd }: EdgeProps<LinkEdge>): ReactNode {
  const lane = data?.lane ?? sourceX;
  // Both handles are on the right.
  const [side, shift] = lane < sourceX ? [Position.Left, -NODE.width - HANDLE] : [Position.Right, 0];
  const [start, end] = [sourceX + shift, targetX + shift];
  const offset = Math.min(Math.abs(lane - start), Math.abs(lane - end));
  const ends = { sourceX: start, sourceY, sourcePosition: side, targetX: end, targetY, targetPosition: side };
  const [path] = getSmoothStepPath({ ...ends, offset, borderRadius: 12 });
  const x = lane < sourceX ? Math.min(start, end) - offset : Math.max(start, end) + offset;
  return (
    <BaseEdge
      path={path}
      markerEnd={markerEnd}
      label={data?.note}
      labelX={x}
      labelY={sourceY - GAP.y}
      labelBgPadding={[6, 2]}
      labelBgBorderRadius={8}
    />
  );
}

export const EDGE_TYPES = { needs: Needs, back: Back };
