import { type EventBody, ROOT_AGENT } from '../../shared/events.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { AgentView, RunView, ToolItem } from '../../shared/run-view.ts';
import { failureOf } from '../harness/failure.ts';
import { ToolError } from '../harness/tool.ts';
import { TOOLS } from '../tools/registry.ts';

export const openCalls = ({ items }: AgentView): ToolItem[] =>
  items.filter((item): item is ToolItem => item.kind === 'tool' && !item.result);

/**
 * The events that close what a process left open when it died. With `resuming`, the calls that are safe to make
 * again stay open, down the whole tree. Any other is never repeated by itself: the model is told, and decides.
 */
export function looseEnds(view: RunView, resuming = false): EventBody[] {
  const kept = new Set(
    resuming ? [ROOT_AGENT, ...agentsOfOpenSteps(view)].flatMap((id) => resumableCalls(view, id)) : [],
  );
  const events: EventBody[] = view.requests.map(({ agentId, requestId }) => ({
    type: 'request.closed',
    agentId,
    requestId,
  }));
  for (const agent of Object.values(view.agents)) {
    events.push(...closeCalls(agent, kept));
    if (agent.status === 'queued' || agent.status === 'working')
      events.push({ type: 'agent.ended', agentId: agent.id, status: 'interrupted', text: '' });
  }
  if (view.working) events.push({ type: 'turn.ended', status: 'interrupted', text: '' });
  return events;
}

export function closeCalls(agent: AgentView, except = new Set<ToolItem>()): EventBody[] {
  return openCalls(agent)
    .filter((item) => !except.has(item))
    .map((item) => ({ type: 'tool.ended', agentId: agent.id, callId: item.call.id, result: resultFor(item) }));
}

function agentsOfOpenSteps({ teams }: RunView): string[] {
  const steps = Object.values(teams).flatMap((team) => Object.values(team.steps));
  return steps
    .filter(({ status }) => status === 'running' || status === 'stopped')
    .flatMap(({ entries }) => entries.flatMap(({ agentId }) => agentId ?? []));
}

function resumableCalls(view: RunView, agentId: string): ToolItem[] {
  const agent = view.agents[agentId];
  const open = agent ? openCalls(agent) : [];
  const isRepeatable = ({ call }: ToolItem): boolean =>
    Object.values(TOOLS).some((tool) => tool.name === call.name && tool.repeatable);
  // A call that had not begun may depend on one whose outcome is unknown.
  const isInDoubt = open.some((item) => item.startedAt !== undefined && !isRepeatable(item));
  return open
    .filter((item) => (item.startedAt === undefined ? !isInDoubt : isRepeatable(item)))
    .flatMap((item) => [item, ...(item.childId ? resumableCalls(view, item.childId) : [])]);
}

function resultFor({ startedAt, childId, escalation }: ToolItem): ToolResult {
  if (startedAt === undefined) {
    return failureOf(
      new ToolError(
        'Cadre ended before this call began, so nothing was done.',
        'Make it again if it is still needed.',
        'stopped',
      ),
    );
  }
  const advice =
    childId && !escalation
      ? `Pass the id ${childId} to task to let that subagent go on.`
      : 'Check what it did before you repeat it.';
  return failureOf(new ToolError('Cadre ended while this call ran, so its outcome is unknown.', advice, 'unknown'));
}
