import { NO_SPEND, type RunView, type Spend } from '../../../shared/run-view.ts';
import { addSpend } from '../../../shared/spend.ts';
import { agentsOfSteps } from '../../../shared/teams/spend.ts';
import { callOfStep, type StepView, type TeamView } from '../../../shared/teams/view.ts';
import { useChat } from '../../state/chat.ts';
import type { Status } from '../../ui/StatusIcon.tsx';

export type StepState = StepView['status'] | 'waiting';

export const stepOf = (view: RunView, teamId: string, stepId: string): StepView | undefined =>
  view.teams[teamId]?.steps[stepId];

export const isUnderWay = ({ status }: TeamView): boolean => status === 'running' || status === 'paused';

export const TEAM_ICONS: Record<TeamView['status'], Status> = {
  running: 'working',
  paused: 'interrupted',
  interrupted: 'interrupted',
  passed: 'done',
  failed: 'failed',
  stopped: 'stopped',
};

/** All who have worked on those steps of a team, or on any. */
export function crewOf(view: RunView, teamId: string, stepIds?: string[]): string[] {
  const team = view.teams[teamId];
  return team ? [...agentsOfSteps(view, team, stepIds)] : [];
}

export function teamSpend(view: RunView, teamId: string, stepIds?: string[]): Spend {
  return crewOf(view, teamId, stepIds)
    .map((id) => view.agents[id]?.spend ?? NO_SPEND)
    .reduce(addSpend, NO_SPEND);
}

function stateOf(view: RunView, teamId: string, stepId: string): StepState | undefined {
  const step = stepOf(view, teamId, stepId);
  if (view.requests.length === 0 || (step?.status !== 'running' && step?.status !== 'stopped')) return step?.status;
  const crew = crewOf(view, teamId, [stepId]);
  const isAsking = view.requests.some(
    ({ agentId, callId }) => crew.includes(agentId) || callId === callOfStep(teamId, stepId),
  );
  return isAsking ? 'waiting' : step.status;
}

export const useStepState = (teamId: string | undefined, stepId: string): StepState | undefined =>
  useChat(({ view }) => (teamId === undefined ? undefined : stateOf(view, teamId, stepId)));
