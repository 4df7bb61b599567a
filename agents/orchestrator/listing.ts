// How a model is told of agents and skills: a short list, and a search for the rest.
import type { AgentDefinition } from '../../shared/agent.ts';
import { prompt } from '../prompts.ts';
import { ranked } from './ranking.ts';

const ROSTER_TOKENS = 850;
// The fewer there are, the more of each description fits.
const DESCRIPTION_LENGTHS = [300, 160, 80];
const MOST_MATCHES = 10;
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

export const search = <T extends Entry>(entries: T[], query: string): T[] =>
  ranked(
    query,
    entries.filter(({ hidden }) => !hidden),
  ).slice(0, MOST_MATCHES);
