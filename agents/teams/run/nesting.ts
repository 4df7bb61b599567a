import type { RunView } from '../../../shared/run-view.ts';
import type { TeamView } from '../../../shared/teams/view.ts';

type Place = Pick<TeamView, 'agentId' | 'within'>;

function teamOfAgent(view: RunView, agentId: string | undefined): TeamView | undefined {
  if (agentId === undefined) return undefined;
  const own = Object.values(view.teams).find(({ steps }) =>
    Object.values(steps).some(({ agentIds }) => agentIds.includes(agentId)),
  );
  return own ?? teamOfAgent(view, view.agents[agentId]?.parentId);
}

/** Whether work at `place` is part of the work of a team of that name, through any chain of steps and subagents. */
export function isWithinTeam(view: RunView, { agentId, within }: Place, name: string): boolean {
  const team = within ? view.teams[within.teamId] : teamOfAgent(view, agentId);
  return team !== undefined && (team.team.name.toLowerCase() === name.toLowerCase() || isWithinTeam(view, team, name));
}
