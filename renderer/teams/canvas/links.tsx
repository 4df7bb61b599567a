import { BaseEdge, EdgeLabelRenderer, type Edge, type EdgeProps, getBezierPath, MarkerType } from '@xyflow/react';
import type { TFunction } from 'i18next';
import type { ReactNode } from 'react';
import { DEFAULT_SEND_BACKS } from '../../../shared/teams/schema.ts';
import type { SendBack } from '../../../shared/teams/view.ts';
import type { Link } from '../edit/edits.ts';
import { asMap, asText, type SketchStep } from '../sketch.ts';
import { type BackWay, backWays, NOTE } from './back-ways.ts';
import { forwardLane } from './lanes.ts';
import { GAP, HANDLE, type Positions } from './layout.ts';

export type LinkEdge = Edge<{ link: Link; note?: string; lane?: number; way?: BackWay }, Link['kind']>;

const BEND = GAP.y - HANDLE;
const COLOURS = { needs: 'var(--color-faint)', back: 'var(--color-warn)' };

function edgeOf(data: NonNullable<LinkEdge['data']>, t: TFunction): LinkEdge {
  const { kind, from, to } = data.link;
  return {
    id: `${kind}/${from}/${to}`,
    type: kind,
    source: from,
    target: to,
    sourceHandle: kind,
    targetHandle: `${kind}-in`,
    ariaLabel: t(`teams.link.${kind}`, { from, to }),
    markerEnd: { type: MarkerType.ArrowClosed, color: COLOURS[kind], width: 14, height: 14 },
    data,
  };
}

/** A run may send a failure back to the owners of its files, along a way that the file does not name. */
export function edgesOf(steps: SketchStep[], positions: Positions, sendBacks: SendBack[], t: TFunction): LinkEdge[] {
  const places = new Map(Object.entries(positions));
  const all = [...places.values()];
  const wayBack = backWays(all);
  return steps.flatMap(({ key, needs, goto, fields }) => {
    const own = places.get(key);
    if (!own) return [];
    const taken = sendBacks.filter(({ from }) => from === key).flatMap(({ to }) => to);
    const max = asText(asMap(fields.onFail).max) || DEFAULT_SEND_BACKS;
    const forward = needs.flatMap((from) => {
      const start = places.get(from);
      return start ? edgeOf({ link: { kind: 'needs', from, to: key }, lane: forwardLane(start, own, all) }, t) : [];
    });
    const back = [...new Set([goto ?? '', ...taken])].flatMap((to) => {
      const end = places.get(to);
      if (!end || to === key) return [];
      const count = taken.filter((each) => each === to).length;
      const note = count > 0 ? t('teams.link.sent', { count }) : t('teams.link.most', { max });
      const edge = edgeOf({ link: { kind: 'back', from: key, to }, note, way: wayBack(own, end) }, t);
      return { ...edge, className: count > 0 ? 'taken' : undefined };
    });
    return [...forward, ...back];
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

function Back({ data, markerEnd }: EdgeProps<LinkEdge>): ReactNode {
  if (!data?.way) return null;
  const { path, note } = data.way;
  return (
    <>
      <BaseEdge path={path} markerEnd={markerEnd} />
      <desc>{data.note}</desc>
      {/* Above all edges, since a neighbouring way back may pass through it. */}
      <EdgeLabelRenderer>
        <div
          aria-hidden
          style={{ ...NOTE, left: note.x, top: note.y }}
          className="absolute flex -translate-1/2 items-center justify-center rounded-full border border-warn/40 bg-warn-wash text-[11px] whitespace-nowrap text-warn"
        >
          {data.note}
        </div>
      </EdgeLabelRenderer>
    </>
  );
}

export const EDGE_TYPES = { needs: Needs, back: Back };
