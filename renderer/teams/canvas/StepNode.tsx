import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { clsx } from 'clsx';
import {
  CircleAlert,
  GitBranch,
  Lock,
  type LucideIcon,
  Repeat,
  Server,
  ShieldCheck,
  Split,
  TriangleAlert,
  Undo2,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import { atItsStep } from '../form/finding-words.ts';
import { KindIcon } from '../kinds.tsx';
import { type StepState, useStepState } from '../run/step-facts.ts';
import { StateIcon, StepAction, StepFigures } from '../run/StepLine.tsx';
import { asMap, asText, type Fields, type SketchStep } from '../sketch.ts';

export type FlowNode = Node<{ step: SketchStep; findings?: Finding[]; teamId?: string }, 'near' | 'far'>;

const BORDERS: Partial<Record<StepState, string>> = {
  running: 'border-accent',
  waiting: 'border-warn bg-warn-wash!',
  passed: 'border-good/50',
  failed: 'border-bad bg-bad-wash!',
  skipped: 'border-dashed border-edge',
};

/** The fields that change how a step runs, and so get a mark on it. */
const MARKS = [
  ['if', Split, (step) => step.if],
  ['forEach', Repeat, (step) => step.forEach],
  ['gate', ShieldCheck, (step) => step.gate],
  ['onFail', Undo2, (step) => step.onFail && step.onFail !== 'continue' && !asMap(step.onFail).goto],
  ['isolation', GitBranch, (step) => step.isolation],
  ['serve', Server, (step) => step.serve],
  ['repeatable', Lock, (step) => step.repeatable === false],
] as const satisfies [string, LucideIcon, (step: Fields) => unknown][];

export const StepNode = memo(function StepNode({ data, selected, isConnectable }: NodeProps<FlowNode>): ReactNode {
  const { step, findings = [], teamId } = data;
  const { t } = useTranslation();
  const state = useStepState(teamId, step.id);
  const worst = findings.find(({ severity }) => severity === 'error') ?? findings[0];
  const flagged = worst && (worst.severity === 'error' ? 'border-bad' : 'border-warn');
  // They are for the mouse. The form does the same by keyboard.
  const dot = { isConnectable, 'aria-hidden': true };
  const subject = asText(step.fields[step.kind]).slice(0, 200) || t(`teams.kind.${step.kind}`);
  return (
    <div
      className={clsx(
        'flex h-full flex-col justify-center gap-1.5 rounded-[10px] border bg-raised px-2.5',
        (state && BORDERS[state]) ?? flagged ?? (selected ? 'border-accent' : 'border-edge'),
        selected && 'ring-3 ring-accent/45',
      )}
    >
      <div className="flex items-center gap-2">
        <KindIcon kind={step.kind} />
        <div className="min-w-0 flex-1">
          <div className="truncate leading-4.5 font-medium">{asText(step.fields.title) || step.key}</div>
          <div className={clsx('truncate text-faint', step.kind === 'run' ? 'font-mono text-[11px]/4' : 'text-xs/4')}>
            {subject}
          </div>
        </div>
        {state && <StateIcon state={state} />}
      </div>
      <div className="flex h-4.5 items-center gap-1.5 text-xs text-faint">
        {teamId ? (
          <>
            <StepAction teamId={teamId} stepId={step.id} />
            <StepFigures teamId={teamId} stepId={step.id} />
          </>
        ) : (
          <Remark step={step} worst={worst} />
        )}
      </div>

      <Handle id="needs-in" type="target" position={Position.Top} {...dot} />
      <Handle id="needs" type="source" position={Position.Bottom} {...dot} title={t('teams.link.drag')} />
      <Handle id="back-in" type="target" position={Position.Right} {...dot} isConnectable={false} />
      <Handle id="back" type="source" position={Position.Right} {...dot} title={t('teams.link.dragBack')} />
    </div>
  );
});

/** What is wrong with the step or else what it is asked, and its marks. */
function Remark({ step, worst }: { step: SketchStep; worst?: Finding }): ReactNode {
  const { t, i18n } = useTranslation();
  if (worst) {
    const sentence = atItsStep(i18n, worst);
    const [Icon, colour] = worst.severity === 'error' ? [CircleAlert, 'text-bad'] : [TriangleAlert, 'text-warn'];
    return (
      <span title={sentence} className={clsx('flex min-w-0 items-center gap-1.5', colour)}>
        <Icon role="img" aria-label={t(`teams.${worst.severity}`)} />
        <span className="truncate">{sentence}</span>
      </span>
    );
  }
  return (
    <>
      <span className="min-w-0 flex-1 truncate">
        {asText(step.fields.prompt).slice(0, 200) || t(`teams.kindHint.${step.kind}`)}
      </span>
      {MARKS.filter(([, , applies]) => applies(step.fields)).map(([name, Icon]) => (
        <span key={name} role="img" aria-label={t(`teams.mark.${name}`)} title={t(`teams.mark.${name}`)}>
          <Icon />
        </span>
      ))}
    </>
  );
}
