import type { EventBody } from '../../shared/events.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { RunView, ToolItem } from '../../shared/run-view.ts';
import { failureOf } from '../harness/failure.ts';
import { ToolError } from '../harness/tool.ts';

/** The events that close what a process left open when it died. Nothing is run again: the model is told, and decides. */
export function looseEnds(view: RunView): EventBody[] {
  const events: EventBody[] = view.requests.map(({ agentId, requestId }) => ({
    type: 'request.closed',
    agentId,
    requestId,
  }));
  for (const { id: agentId, status, items } of Object.values(view.agents)) {
    for (const item of items) {
      if (item.kind === 'tool' && !item.result)
        events.push({ type: 'tool.ended', agentId, callId: item.call.id, result: resultFor(item) });
    }
    if (status === 'queued' || status === 'working')
      events.push({ type: 'agent.ended', agentId, status: 'interrupted', text: '' });
  }
  if (view.working) events.push({ type: 'turn.ended', status: 'interrupted', text: '' });
  return events;
}

function resultFor({ startedAt, childId }: ToolItem): ToolResult {
  if (startedAt === undefined) {
    return failureOf(
      new ToolError(
        'Cadre ended before this call began, so nothing was done.',
        'Make it again if it is still needed.',
        'stopped',
      ),
    );
  }
  const advice = childId
    ? `Pass the id ${childId} to task to let that subagent go on.`
    : 'Check what it did before you repeat it.';
  return failureOf(new ToolError('Cadre ended while this call ran, so its outcome is unknown.', advice, 'unknown'));
}
