import type { ReactNode } from 'react';
import { argumentsOf } from '../../../shared/calls.ts';
import type { ToolItem } from '../../../shared/run-view.ts';
import { AgentTree } from '../AgentTree.tsx';
import { Report } from './Report.tsx';

/** A subagent and those below it, live. Choosing one shows its transcript in the side panel. */
export function SubagentCard({ item, childId }: { item: ToolItem; childId: string }): ReactNode {
  const { prompt } = argumentsOf(item.call);
  const view = item.result?.view;
  return (
    <div className="py-1">
      <div className="card">
        <AgentTree agentId={childId} assignment={typeof prompt === 'string' ? prompt : undefined} />
        {view?.kind === 'report' && <Report report={view} />}
      </div>
    </div>
  );
}
