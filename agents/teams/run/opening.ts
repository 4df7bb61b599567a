import { basename } from 'node:path';
import type { TurnOptions } from '../../../shared/engine-api.ts';
import { ROOT_AGENT } from '../../../shared/events.ts';
import type { UserMessage } from '../../../shared/messages.ts';
import type { RunView } from '../../../shared/run-view.ts';
import { stepsFrom } from '../../../shared/teams/graph.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import type { Journal } from '../../orchestrator/journal.ts';
import type { ReadyTeam } from '../load.ts';

export interface TeamTarget {
  teamId: string;
  /** This step, and all that depend on it, run again. */
  from?: string;
}

/** A team that was given no message has its name for one, as the chat's title. That is no job for its steps. */
export function jobIn({ text, attached }: Omit<UserMessage, 'role'>, { team }: TurnOptions): string {
  return [text !== basename(team?.name ?? '') && text, attached].filter(Boolean).join('\n\n');
}

export function beginTeam(
  journal: Journal,
  ready: ReadyTeam,
  input: string,
  place: Pick<TeamView, 'agentId' | 'callId' | 'within'>,
): string {
  const teamId = `team-${journal.view.lastSeq + 1}`;
  journal.record({ type: 'team.started', teamId, ...place, ...ready, input });
  return teamId;
}

/** Makes a team that has ended the work of this turn, whoever first started it. */
export function takeUpTeam(journal: Journal, { teamId, from }: TeamTarget): void {
  journal.record({ type: 'team.takenUp', teamId });
  const steps = journal.view.teams[teamId]?.team.steps ?? [];
  if (from !== undefined)
    journal.record({ type: 'step.reset', teamId, stepIds: [...stepsFrom(steps, [from])], afresh: true });
}

/** The team that answers the turn in the place of the run's own agent. */
export function teamOfTurn({ teams, turn }: RunView): TeamView | undefined {
  if (!turn?.options.team) return undefined;
  const own = Object.values(teams).filter(
    ({ agentId, callId, within }) => agentId === ROOT_AGENT && !callId && !within,
  );
  return own.toSorted((a, b) => a.seq - b.seq).at(-1);
}
