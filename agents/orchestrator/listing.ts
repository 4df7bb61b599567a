// How a model is told of agents and skills: a short list, and a search for the rest.
import type { AgentDefinition } from '../../shared/agent.ts';
import { prompt } from '../prompts.ts';

const ROSTER_TOKENS = 850;
// The fewer there are, the more of each description fits.
const DESCRIPTION_LENGTHS = [300, 160, 80];
const MOST_MATCHES = 10;
const FILLER = /^(an?|the|and|or|of|to|in|on|for|with|is|it|that|who|can|use|when|this|agent)$/;
const SOURCES = ['builtin', 'workspace', 'home'];

type Entry = Pick<AgentDefinition, 'name' | 'description' | 'source' | 'hidden'>;

export function lineFor({ name, description }: Entry, longest = DESCRIPTION_LENGTHS[0]): string {
  return `- ${name}: ${description.replace(/\s+/g, ' ').slice(0, longest).toWellFormed()}`;
}

/** Errs on the large side: only runs of Latin letters make long tokens. */
const tokensIn = (text: string): number =>
  (text.match(/ ?[A-Za-z][a-z]{0,5}|\d{1,3}|[^]/gu) ?? []).reduce(
    (sum, piece) => sum + (Buffer.byteLength(piece) > 2 * piece.length ? 1.5 : 1),
    0,
  );

/** The list for a prompt. However many entries there are it stays small, and the prompt `more` says how to find the rest. */
export function rosterOf(entries: Entry[], more = 'prompts/more-delegates'): string {
  const shown = entries
    .filter(({ hidden }) => !hidden)
    .toSorted((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source));
  let lines: string[] = [];
  for (const longest of DESCRIPTION_LENGTHS) {
    let room = ROSTER_TOKENS;
    lines = [];
    for (const item of shown) {
      const line = lineFor(item, item.source === 'builtin' ? undefined : longest);
      if (item.source !== 'builtin' && (room -= tokensIn(line)) < 0) break;
      lines.push(line);
    }
    if (lines.length === shown.length) return lines.join('\n');
  }
  return [...lines, prompt(more, { count: shown.length - lines.length })].join('\n');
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
export function search<T extends Entry>(entries: T[], query: string): T[] {
  const indexed = entries
    .filter(({ hidden }) => !hidden)
    .map((item) => ({ item, name: termsOf(item.name), about: termsOf(item.description), score: 0 }));
  for (const term of [...termsOf(query)].slice(0, 200)) {
    const having = indexed.filter(({ name, about }) => name.has(term) || about.has(term));
    for (const entry of having)
      entry.score += (entry.name.has(term) ? 2 : 1) * Math.log(1 + indexed.length / having.length);
  }
  const found = indexed.filter(({ score }) => score > 0).toSorted((a, b) => b.score - a.score);
  return found.slice(0, MOST_MATCHES).map(({ item }) => item);
}
