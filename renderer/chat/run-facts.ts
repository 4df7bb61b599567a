import type { AgentView, RunView, ToolItem } from '../../shared/run-view.ts';
import { type PanelTab, useChat } from '../state/chat.ts';
import { browsingAgents } from '../state/pages.ts';
import { useReview } from '../state/review.ts';
import type { Status } from '../ui/StatusIcon.tsx';

export const isAtWork = (agent: AgentView): boolean => agent.status === 'working' || agent.status === 'queued';

export function statusOf(view: RunView, agentId: string): Status {
  if (view.requests.some((request) => request.agentId === agentId)) return 'waiting';
  return view.agents[agentId]?.status ?? 'queued';
}

/** How many things each tab of the side panel holds. */
export function useCounts(): Record<PanelTab, number> {
  return {
    team: useChat(({ view }) => Math.max(0, Object.keys(view.agents).length - 1)),
    changes: useReview(({ files }) => files.filter(({ undone }) => !undone).length),
    browser: useChat(({ view }) => browsingAgents(view).length),
    // A number would not say whether the checks passed.
    proof: 0,
    processes: useChat(({ view }) => view.processes.length),
  };
}

/** The first call of the agent's latest reply that has not ended. */
export function openCallOf({ items }: AgentView): ToolItem | undefined {
  const latest = items.slice(items.findLastIndex(({ kind }) => kind !== 'tool') + 1) as ToolItem[];
  return latest.find(({ result }) => !result);
}

/** The name of the team that the agent waits for, with no call of its own open. */
export const awaitedTeam = ({ teams }: RunView, agentId: string): string | undefined =>
  Object.values(teams).find(
    (team) => team.agentId === agentId && !team.callId && !team.within && ['running', 'paused'].includes(team.status),
  )?.team.name;

/** Whether Cadre started this agent to take over by desktop control. */
export function cameByEscalation(view: RunView, agentId: string): boolean {
  const parent = view.agents[view.agents[agentId]?.parentId ?? ''];
  return parent?.items.some((item) => item.kind === 'tool' && item.childId === agentId && item.escalation) ?? false;
}
