const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

/** Parts identifiers and Chinese too. */
function wordsIn(text: string): string[] {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z])|[_./-]/g, ' ').toLowerCase();
  return [...segmenter.segment(spaced)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

/** Enough for "issues" to find "issue", and "listing" "list". */
const stem = (word: string): string => word.replace(/(?<=\w{3})(ies|ing|ed|es|s|e|y)$/, '');

/** Those that have any of the query's words, best first. A rare word counts for more, and so does one in the name. */
export function ranked<T extends { name: string; description?: string }>(query: string, items: T[]): T[] {
  const entries = items.map((item) => ({
    item,
    name: wordsIn(item.name).map(stem),
    description: (item.description ?? '').toLowerCase(),
    score: 0,
  }));
  for (const word of new Set(wordsIn(query).map(stem))) {
    const holders = entries.filter(({ name, description }) => name.includes(word) || description.includes(word));
    const rarity = Math.log(1 + entries.length / holders.length);
    for (const entry of holders) entry.score += rarity * (entry.name.includes(word) ? 2 + 1 / entry.name.length : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
