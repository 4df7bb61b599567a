import type { Ability } from '../../../shared/abilities.ts';
import type { RuleList, ToolName } from '../../../shared/agent.ts';
import type { Access } from '../../../shared/requests.ts';
import type { Situation } from '../../harness/situation.ts';

/** What to ask the policy, and the tools without one of which the question never arises. */
export interface Way {
  tools: ToolName[];
  access: Access;
}

/** A line of the list of rights. Its verdict is the widest that any of its ways gets. */
export interface Probe extends Omit<Ability, 'verdict'> {
  ways: Way[];
}

/** The patterns of an agent's ordered rules on a subject, the catch-all aside. */
export function patternsOn({ agent: { rules = [] } }: Situation, subject: RuleList['on']): string[] {
  const patterns = rules.flatMap(({ on, patterns }) => (on === subject ? patterns.map(({ match }) => match) : []));
  return [...new Set(patterns)].filter((match) => match !== '*');
}
