import { isDeepStrictEqual } from 'node:util';
import { type AgentDefinition, takesJobs } from '../../shared/agent.ts';
import { findAgent } from '../definitions/agents.ts';
import { prompt } from '../prompts.ts';
import type { Stage } from './stage.ts';

const ROSTER_TOKENS = 850;
// The fewer there are, the more of each description fits.
const DESCRIPTION_LENGTHS = [300, 160, 80];
const MOST_MATCHES = 10;
const FILLER = /^(an?|the|and|or|of|to|in|on|for|with|is|it|that|who|can|use|when|this|agent)$/;
const SOURCES = ['builtin', 'workspace', 'home'];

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

export function lineFor({ name, description }: Listed, longest = DESCRIPTION_LENGTHS[0]): string {
  return `- ${name}: ${description.replace(/\s+/g, ' ').slice(0, longest).toWellFormed()}`;
}

/** Errs on the large side: only runs of Latin letters make long tokens. */
const tokensIn = (text: string): number =>
  (text.match(/ ?[A-Za-z][a-z]{0,5}|\d{1,3}|[^]/gu) ?? []).reduce(
    (sum, piece) => sum + (Buffer.byteLength(piece) > 2 * piece.length ? 1.5 : 1),
    0,
  );

/** The list for a prompt. However many agents there are it stays small, and says how to find the rest. */
export function rosterOf(delegates: Listed[]): string {
  const shown = delegates
    .filter(({ hidden }) => !hidden)
    .toSorted((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source));
  let lines: string[] = [];
  for (const longest of DESCRIPTION_LENGTHS) {
    let room = ROSTER_TOKENS;
    lines = [];
    for (const agent of shown) {
      const line = lineFor(agent, agent.source === 'builtin' ? undefined : longest);
      if (agent.source !== 'builtin' && (room -= tokensIn(line)) < 0) break;
      lines.push(line);
    }
    if (lines.length === shown.length) return lines.join('\n');
  }
  return [...lines, prompt('prompts/more-delegates', { count: shown.length - lines.length })].join('\n');
}

/** Chinese has no spaces, so it is matched by pairs of characters. */
function termsOf(text: string): Set<string> {
  const lower = text.toLowerCase();
  const pairs = [...lower.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(([, pair = '']) => pair);
  const words = lower.replace(/\p{Script=Han}/gu, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set([
    ...pairs,
    ...words.filter((word) => !FILLER.test(word)).map((word) => word.replace(/(?<=.{3})(ing|ers?|e?s|e)$/, '')),
  ]);
}

/** The best matches first. A rare word counts for more than a common one, and a name for more than a description. */
export function searchDelegates(delegates: Listed[], query: string): Listed[] {
  const indexed = delegates
    .filter(({ hidden }) => !hidden)
    .map((agent) => ({ agent, name: termsOf(agent.name), about: termsOf(agent.description), score: 0 }));
  for (const term of [...termsOf(query)].slice(0, 200)) {
    const having = indexed.filter(({ name, about }) => name.has(term) || about.has(term));
    for (const entry of having)
      entry.score += (entry.name.has(term) ? 2 : 1) * Math.log(1 + indexed.length / having.length);
  }
  const found = indexed.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  return found.slice(0, MOST_MATCHES).map(({ agent }) => agent);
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
