import type { TeamView } from '../../shared/teams/view.ts';
import type { Report } from '../harness/tool.ts';
import type { ReadyTeam } from '../teams/load.ts';
import { outcomeOf } from '../teams/run/report.ts';
import type { Crew } from './crew.ts';
import { wholeReport } from './handover.ts';
import type { Stage } from './stage.ts';
import type { Worker } from './worker.ts';

/** A call of a model that is answered by something other than one subagent. */
export interface Order {
  stage: Stage;
  crew: Crew;
  parent: Worker;
  callId: string;
  /** The `seq` of the reply that made the call. Providers may use a call's id again. */
  since: number;
  signal: AbortSignal;
}

/** The teams that this call has started. After a crash it is made again, and goes on with them. */
export const teamsOf = ({ stage, parent, callId, since }: Order): TeamView[] =>
  Object.values(stage.journal.view.teams).filter(
    (team) => team.agentId === parent.agent.agentId && team.callId === callId && team.seq > since,
  );

export async function playFor(
  { crew, parent, callId, signal }: Order,
  team: TeamView | ReadyTeam,
  input: string,
): Promise<TeamView> {
  const conductor = await crew.conductor();
  return conductor.play(
    'id' in team ? team.id : conductor.begin(team, input, { agentId: parent.agent.agentId, callId }),
    signal,
  );
}

export async function reportFor({ crew }: Order, view: TeamView): Promise<Report> {
  const { status, text } = outcomeOf(view, (await crew.conductor()).words);
  return wholeReport(text, status);
}
