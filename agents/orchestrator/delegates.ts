import { isDeepStrictEqual } from 'node:util';
import { type AgentDefinition, takesJobs } from '../../shared/agent.ts';
import { findAgent } from '../definitions/agents.ts';
import type { Stage } from './stage.ts';

/** An agent, or a team, as whoever delegates knows it. */
export type Listed = Pick<AgentDefinition, 'name' | 'description' | 'source' | 'notFor' | 'hidden'>;

/** Those of the turn's files, and those that were made during the run. */
export function agentsIn({ plan, journal }: Pick<Stage, 'plan' | 'journal'>): AgentDefinition[] {
  return [...plan.agents, ...journal.generated.filter(({ name }) => !findAgent(plan.agents, name))];
}

export function delegatesAmong<T extends Listed>(agents: T[], patterns?: string[]): T[] {
  const allowed = patterns?.map(
    (pattern) =>
      new RegExp(
        `^${pattern
          .trim()
          .split('*')
          .map((piece) => RegExp.escape(piece))
          .join('.*')}$`,
        'i',
      ),
  );
  return agents.filter(({ name }) => takesJobs(name) && (allowed?.some((pattern) => pattern.test(name)) ?? true));
}

/** With the rules that its parent passes down. Another import of the same tool has already made them its own. */
export function underRulesOf(parent: AgentDefinition, chosen: AgentDefinition): AgentDefinition {
  const { rules = [], delegateRules = [] } = chosen;
  const passed = (parent.delegateRules ?? []).filter(
    (list) => !delegateRules.some((own) => isDeepStrictEqual(own, list)),
  );
  if (passed.length === 0) return chosen;
  return { ...chosen, rules: [...rules, ...passed], delegateRules: [...delegateRules, ...passed] };
}

/** Those that a message names with `@`. Chinese has no spaces, so a name may end anywhere but inside a Latin word or a path. */
export function mentionedIn(text: string, delegates: Listed[]): Listed[] {
  const longestFirst = text.includes('@') ? delegates.toSorted((a, b) => b.name.length - a.name.length) : [];
  const found = [...text.matchAll(/(?<![\w.@/])@"?/g)].slice(0, 100).flatMap(({ index, 0: sign }) => {
    const rest = text.slice(index + sign.length, index + 110).toLowerCase();
    return (
      longestFirst.find(
        ({ name }) => rest.startsWith(name.toLowerCase()) && !/^(\w|[./-]\w)/.test(rest.slice(name.length)),
      ) ?? []
    );
  });
  return [...new Set(found)];
}
