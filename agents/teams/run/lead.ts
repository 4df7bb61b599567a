import type { Outcome } from '../../../shared/events.ts';
import type { Worker } from '../../orchestrator/worker.ts';
import type { Conductor } from './conductor.ts';
import { outcomeOf } from './report.ts';

/** The run's own agent waits for the team, is told how it went, and answers whatever the user typed meanwhile. */
export async function leadTeam(conductor: Conductor, teamId: string, worker: Worker): Promise<Outcome> {
  const outcome = outcomeOf(await conductor.play(teamId, worker.signal), conductor.words);
  const hasMail = worker.hasMail;
  worker.tell(outcome.text);
  if (!hasMail || worker.signal.aborted) return outcome;
  const answer = await worker.work();
  return outcome.status === 'done' ? answer : { ...outcome, text: `${outcome.text}\n\n${answer.text}` };
}
