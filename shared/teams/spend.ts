import type { RunView, Spend } from '../run-view.ts';
import type { TeamView } from './view.ts';

/** Every agent that has worked on these steps: in any attempt, in inner teams, and below them. */
export function agentsOfSteps(
  { agents, teams }: Pick<RunView, 'agents' | 'teams'>,
  team: TeamView,
  stepIds = Object.keys(team.steps),
): Set<string> {
  const inner = Object.values(teams).filter(
    ({ within }) => within?.teamId === team.id && stepIds.includes(within.stepId),
  );
  const ids = new Set(stepIds.flatMap((id) => team.steps[id]?.agentIds ?? []));
  for (const each of inner) for (const id of agentsOfSteps({ agents, teams }, each)) ids.add(id);
  for (const id of ids) for (const child of agents[id]?.childIds ?? []) ids.add(child);
  return ids;
}

export function spendOfTeam(run: RunView, team: TeamView): Pick<Spend, 'cost' | 'unpriced'> {
  const spends = [...agentsOfSteps(run, team)].flatMap((id) => run.agents[id]?.spend ?? []);
  return { cost: spends.reduce((sum, { cost }) => sum + cost, 0), unpriced: spends.some(({ unpriced }) => unpriced) };
}
