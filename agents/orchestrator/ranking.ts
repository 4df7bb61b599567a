// How a model finds an agent, a skill or an MCP tool by a few words.
const FILLER = /^(an?|the|and|or|of|to|in|on|for|with|is|it|that|who|can|use|when|this|agent)$/;
const ENDING = /(?<=.{3})(ies|ing|ers?|ed|e?s|e|y)$/;
// From this length on a word also finds those that begin with it, as "repo" does "repository".
const SHORTEST_PREFIX = 4;

/** `getUser` counts whole and in parts. Chinese has no spaces, so it is matched by pairs of characters. */
function termsOf(text: string): string[] {
  const pairs = [...text.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(([, pair = '']) => pair);
  const spelt = `${text} ${text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')}`.toLowerCase();
  const words = spelt.replace(/\p{Script=Han}/gu, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];
  return [
    ...new Set([...pairs, ...words.filter((word) => !FILLER.test(word)).map((word) => word.replace(ENDING, ''))]),
  ];
}

/** Those that have any of the query's words, best first. A rare word counts for more, and so does one in a short name. */
export function ranked<T extends { name: string; description?: string }>(query: string, items: T[]): T[] {
  const entries = items.map((item) => ({
    item,
    name: termsOf(item.name),
    about: termsOf(item.description ?? ''),
    score: 0,
  }));
  for (const term of termsOf(query).slice(0, 200)) {
    const fits = (word: string): boolean => (term.length < SHORTEST_PREFIX ? word === term : word.startsWith(term));
    const holders = entries.filter(({ name, about }) => name.some(fits) || about.some(fits));
    const rarity = Math.log(1 + entries.length / holders.length);
    for (const entry of holders) entry.score += rarity * (entry.name.some(fits) ? 2 + 1 / entry.name.length : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
