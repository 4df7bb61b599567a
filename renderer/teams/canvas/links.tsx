import { BaseEdge, type Edge, type EdgeProps, getBezierPath, getSmoothStepPath, MarkerType } from '@xyflow/react';
import type { TFunction } from 'i18next';
import type { ReactNode } from 'react';
import { DEFAULT_SEND_BACKS } from '../../../shared/teams/schema.ts';
import type { SendBack } from '../../../shared/teams/view.ts';
import type { Link } from '../edit/edits.ts';
import { asMap, asText, type SketchStep } from '../sketch.ts';

export type LinkEdge = Edge<{ link: Link; note?: string }, Link['kind']>;

const COLOURS = { needs: 'var(--color-faint)', back: 'var(--color-warn)' };

function edgeOf(link: Link, t: TFunction, note?: string): LinkEdge {
  const { kind, from, to } = link;
  return {
    id: `${kind}/${from}/${to}`,
    type: kind,
    source: from,
    target: to,
    sourceHandle: kind,
    targetHandle: `${kind}-in`,
    ariaLabel: t(`teams.link.${kind}`, { from, to }),
    markerEnd: { type: MarkerType.ArrowClosed, color: COLOURS[kind], width: 14, height: 14 },
    data: { link, note },
  };
}

/** A run may send a failure back to the owners of its files, along a way that the file does not name. */
export function edgesOf(steps: SketchStep[], sendBacks: SendBack[], t: TFunction): LinkEdge[] {
  const keys = new Set(steps.map(({ key }) => key));
  return steps.flatMap(({ key, needs, goto, fields }) => {
    const taken = sendBacks.filter(({ from }) => from === key).flatMap(({ to }) => to);
    const max = asText(asMap(fields.onFail).max) || DEFAULT_SEND_BACKS;
    const backs = [...new Set([goto ?? '', ...taken])].filter((to) => keys.has(to) && to !== key);
    return [
      ...needs.filter((from) => keys.has(from)).map((from) => edgeOf({ kind: 'needs', from, to: key }, t)),
      ...backs.map((to) => {
        const count = taken.filter((each) => each === to).length;
        const note = count > 0 ? t('teams.link.sent', { count }) : t('teams.link.most', { max });
        return { ...edgeOf({ kind: 'back', from: key, to }, t, note), className: count > 0 ? 'taken' : undefined };
      }),
    ];
  });
}

function Needs(props: EdgeProps<LinkEdge>): ReactNode {
  return <BaseEdge path={getBezierPath(props)[0]} markerEnd={props.markerEnd} />;
}

function Back(props: EdgeProps<LinkEdge>): ReactNode {
  const [path, x, y] = getSmoothStepPath({ ...props, offset: 18, borderRadius: 12 });
  return (
    <BaseEdge
      path={path}
      markerEnd={props.markerEnd}
      label={props.data?.note}
      labelX={x}
      labelY={y}
      labelBgPadding={[6, 2]}
      labelBgBorderRadius={8}
    />
  );
}

export const EDGE_TYPES = { needs: Needs, back: Back };
