import { clsx } from 'clsx';
import { Bot, Globe, type LucideIcon, SquareTerminal, UserCheck, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepKind } from '../../shared/teams/schema.ts';

const LOOKS: Record<StepKind, [LucideIcon, string]> = {
  agent: [Bot, 'bg-accent-wash text-accent'],
  run: [SquareTerminal, 'bg-chosen text-soft'],
  check: [Globe, 'bg-good-wash text-good'],
  approve: [UserCheck, 'bg-warn-wash text-warn'],
  team: [Workflow, 'bg-accent-wash text-accent'],
};

export function KindIcon({ kind }: { kind: StepKind }): ReactNode {
  const [Icon, look] = LOOKS[kind];
  return (
    <span className={clsx('flex size-6 shrink-0 items-center justify-center rounded-md', look)}>
      <Icon />
    </span>
  );
}
