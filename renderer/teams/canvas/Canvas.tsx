import {
  Background,
  type EdgeChangeset,
  type FinalConnectionState,
  MiniMap,
  type NodeChangeset,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react';
import { type DragEvent, type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import type { SendBack } from '../../../shared/teams/view.ts';
import type { Link } from '../edit/edits.ts';
import type { SketchStep } from '../sketch.ts';
import './canvas.css';
import { Controls } from './Controls.tsx';
import { NODE, type Point, type Positions } from './layout.ts';
import { EDGE_TYPES, edgesOf, type LinkEdge } from './links.tsx';
import { FarLines, FarStep } from './Overview.tsx';
import { type FlowNode, StepNode } from './StepNode.tsx';
import { useDetail } from './use-detail.ts';
import { LEAST_ZOOM, useFraming } from './use-framing.ts';
import { useNodes } from './use-nodes.ts';

/** The media type of a step that is dragged from the palette. */
export const DRAGGED_STEP = 'application/x-cadre-step';

export interface Editing {
  connect: (link: Link) => void;
  remove: (keys: string[], links: Link[]) => void;
  drop: (dragged: string, at: Point) => void;
  /** With none, the steps are laid out automatically. */
  move: (positions: Positions | undefined) => void;
}

interface Props {
  steps: SketchStep[];
  positions: Positions;
  selected: string[];
  onSelect: (keys: string[]) => void;
  findings?: Finding[];
  /** The team's run in the open chat. */
  teamId?: string;
  sendBacks?: SendBack[];
  editing?: Editing;
  /** Lies over the canvas. */
  children?: ReactNode;
}

const NODE_TYPES = { near: StepNode, far: FarStep };
const NONE: never[] = [];
const GRID: [number, number] = [4, 4];
const ADDING_KEYS = ['Control', 'Meta', 'Shift'];
/** A large team does without the dots, the spinners and all that is out of view, which cost time in every frame. */
const LARGE_FROM = 50;
const LEGIBLE_ZOOM = 0.6;

/** A team's steps and the links between them, to edit or to watch. */
export function Canvas(props: Props): ReactNode {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow(props: Props): ReactNode {
  const { steps, positions, selected, onSelect, findings = NONE, teamId, sendBacks = NONE, editing, children } = props;
  const { t } = useTranslation();
  const flow = useReactFlow();
  const { framing, frame, release } = useFraming(positions, selected.length === 1 ? selected[0] : undefined);
  const large = steps.length >= LARGE_FROM;
  const far = useViewportStore(({ transform }) => large && transform[2] < LEGIBLE_ZOOM);
  const detail = useDetail(far, large);
  const [dragged, setDragged] = useState<Map<string, Point>>();
  const [chosenLinks, setChosenLinks] = useState<string[]>(NONE);

  const resting = useNodes(steps, positions, findings, teamId, detail);
  // A step that is neither chosen nor moving keeps its identity, and is not drawn again.
  const nodes = useMemo(
    () =>
      resting.map((node) => {
        const position = dragged?.get(node.id);
        const chosen = selected.includes(node.id);
        return position || chosen ? { ...node, selected: chosen, ...(position && { position, dragging: true }) } : node;
      }),
    [resting, selected, dragged],
  );
  const links = useMemo(() => edgesOf(steps, positions, sendBacks, t), [steps, positions, sendBacks, t]);
  const edges = useMemo(
    () =>
      links
        .filter((_, index) => detail.has(index))
        .map((edge) => (chosenLinks.includes(edge.id) ? { ...edge, selected: true } : edge)),
    [links, chosenLinks, detail],
  );
  const labels = useMemo(
    () => ({
      'node.a11yDescription.default': t(editing ? 'teams.canvas.editHelp' : 'teams.canvas.watchHelp'),
      'node.a11yDescription.ariaLiveMessage': ({ x, y }: Point) => t('teams.canvas.moved', { x, y }),
      'minimap.ariaLabel': t('teams.canvas.map'),
    }),
    [t, editing],
  );

  function changeNodes(changes: NodeChangeset<FlowNode>): void {
    const next = changes.applyTo(nodes);
    const chosen = next.filter((node) => node.selected).map(({ id }) => id);
    if (chosen.length !== selected.length || chosen.some((key) => !selected.includes(key))) onSelect(chosen);
    const moving = next.filter((node) => node.dragging);
    if (moving.length > 0) return setDragged(new Map(moving.map(({ id, position }) => [id, position])));
    setDragged(undefined);
    if (next.every(({ id, position }) => position.x === positions[id]?.x && position.y === positions[id].y)) return;
    release();
    editing?.move(Object.fromEntries(next.map(({ id, position }) => [id, position])));
  }

  function changeEdges(changes: EdgeChangeset<LinkEdge>): void {
    setChosenLinks(changes.applyTo(edges).flatMap((edge) => (edge.selected ? edge.id : [])));
  }

  /** A line may be let go anywhere on a step, and not only on its handle. */
  function endLine(event: MouseEvent | TouchEvent, { fromHandle, toNode }: FinalConnectionState): void {
    const point = 'clientX' in event ? event : event.changedTouches[0];
    const under = point && document.elementFromPoint(point.clientX, point.clientY)?.closest('.react-flow__node');
    const other = under?.getAttribute('data-id') ?? toNode?.id;
    if (!fromHandle || !other || other === fromHandle.nodeId) return;
    const { nodeId, id, type } = fromHandle;
    const [from, to] = type === 'source' ? [nodeId, other] : [other, nodeId];
    editing?.connect({ kind: id === 'back' ? 'back' : 'needs', from, to });
  }

  function takeStep(event: DragEvent<HTMLElement>): void {
    if (!editing || !event.dataTransfer.types.includes(DRAGGED_STEP)) return;
    event.preventDefault();
    if (event.type !== 'drop') return;
    const { x, y } = flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
    release();
    event.currentTarget.focus();
    editing.drop(event.dataTransfer.getData(DRAGGED_STEP), { x: x - NODE.width / 2, y: y - NODE.height / 2 });
  }

  const zoom = (way: 'zoomIn' | 'zoomOut') => (): void => {
    release();
    void flow[way]();
  };

  function takeKey(event: KeyboardEvent<HTMLElement>): void {
    if (event.ctrlKey || event.metaKey) return;
    const canvas = event.currentTarget;
    const remove = (): void => {
      editing?.remove(
        selected,
        edges.flatMap(({ selected: chosen, data }) => (chosen && data ? data.link : [])),
      );
      setChosenLinks(NONE);
      canvas.focus();
    };
    const actions: Record<string, () => void> = {
      Delete: remove,
      Backspace: remove,
      Escape: () => onSelect([]),
      '+': zoom('zoomIn'),
      '=': zoom('zoomIn'),
      '-': zoom('zoomOut'),
      '0': frame,
    };
    actions[event.key]?.();
  }

  return (
    <section
      aria-label={t('teams.canvas.label')}
      data-canvas
      tabIndex={-1}
      className="relative min-h-0 min-w-0 flex-1 outline-none"
      onKeyDown={takeKey}
      onDragOver={takeStep}
      onDrop={takeStep}
    >
      <ReactFlow
        className={large ? 'large' : undefined}
        nodes={nodes}
        edges={edges}
        onlyRenderVisibleElements={large}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={changeNodes}
        onEdgesChange={changeEdges}
        onConnectEnd={endLine}
        onMove={(event) => event && release()}
        onNodeDragStart={release}
        nodesDraggable={Boolean(editing)}
        nodesConnectable={Boolean(editing)}
        // The keyboard links steps in their form, which saves a tab stop for each line.
        edgesFocusable={false}
        connectOnClick={false}
        deleteKeyCode={null}
        multiSelectionKeyCode={editing ? ADDING_KEYS : null}
        selectionKeyCode={editing ? 'Shift' : null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        panOnScroll
        snapToGrid
        snapGrid={GRID}
        minZoom={LEAST_ZOOM}
        maxZoom={1.5}
        ariaLabelConfig={labels}
        attributionPosition="top-right"
      >
        {!detail.isWhole && <FarLines links={links} positions={positions} />}
        {!large && <Background gap={20} size={1.5} />}
        <Controls
          zoomOut={zoom('zoomOut')}
          zoomIn={zoom('zoomIn')}
          fit={frame}
          forgetPlaces={editing && (() => editing.move(undefined))}
        />
        {/* While a small team is seen whole, the map would only cover it. */}
        {(large || (!framing && steps.length > 1)) && (
          <MiniMap pannable zoomable width={132} height={88} onPointerDown={release} />
        )}
      </ReactFlow>
      {children}
    </section>
  );
}
