import { generateAgent } from '../generating/agent.ts';
import { generateTeam } from '../generating/team.ts';
import type { Assignment, Report } from '../harness/tool.ts';
import { type Order, playFor, reportFor, teamsOf } from './order.ts';

/** Nothing if the assignment names no team that the caller may start. */
export async function commission(
  order: Order,
  { agent: name = '', prompt, generate }: Assignment,
): Promise<Report | undefined> {
  if (generate?.kind === 'agent') return generateAgent(order, prompt, generate.save ?? false);
  if (generate) return generateTeam(order, prompt, generate.job?.trim() || undefined);
  // A team's steps would be a way round a list of delegates.
  if (order.parent.agent.definition.delegates) return undefined;
  const conductor = await order.crew.conductor();
  const [begun] = teamsOf(order);
  const isKnown = (await conductor.surroundings.library.all()).some(
    (team) => team.name.toLowerCase() === name.toLowerCase(),
  );
  if (!begun && !isKnown) return undefined;
  return reportFor(order, await playFor(order, begun ?? (await conductor.load({ name })), prompt));
}
