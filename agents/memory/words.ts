// Search by words. Each is weighed by how rare it is, and a common one is looked for only among the latest entries.
import type { MemoryQuery } from '../../shared/memory.ts';
import { termsOf } from '../records/terms.ts';
import type { Memories } from '../store/memories.ts';

const LONGEST_QUERY = 2000;
const MOST_TERMS = 40;
const MOST_HOLDERS = 600;
const MOST_COUNTED = 10_000;
const CHARACTER_WEIGHT = 0.25;

const EMPTY_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can could did do does for from get had has have how i if in
  into is it its just me my need no not now of on or our please s should so some t than that the their them then there these they
  this to us want was we were what when where which who why will with would you your
  的 了 是 在 和 与 或 把 被 给 我 你 他 它 们 这 那 个 吗 呢 吧 请 要 有 就 都 也 一 下 什 么 怎 哪 如 何 可 以
  我们 你们 这个 那个 这些 什么 怎么 如何 哪里 哪个 哪些 一下 一个 可以 应该 需要 是否 请问 帮我 时候 的时 多少 为什`.split(
    /\s+/,
  ),
);

/** A Chinese character by itself says much less than a pair. */
const weightOf = (term: string): number => (/^\P{ASCII}$/u.test(term) ? CHARACTER_WEIGHT : 1);

export interface Worded {
  id: number;
  score: number;
  /** How many whole words it shares with the query. */
  shared: number;
}

/** Best first, and of equals the latest. */
export function byWords(memories: Memories, project: string, query: string, layer?: MemoryQuery['layer']): Worded[] {
  const all = termsOf(query.slice(0, LONGEST_QUERY)).split(' ').filter(Boolean);
  const telling = all.filter((term) => !EMPTY_WORDS.has(term));
  const terms = (telling.length > 0 ? telling : all).toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_TERMS);
  const total = memories.count(project, MOST_COUNTED);
  const found = new Map<number, Worded>();
  for (const term of terms) {
    const ids = memories.holding(term, project, layer, MOST_HOLDERS);
    const rarity = Math.log(1 + total / ids.length) / (ids.length < MOST_HOLDERS ? 1 : 2);
    const isWhole = telling.length > 0 && (weightOf(term) === 1 || terms.length === 1);
    for (const id of ids) {
      const entry = found.get(id) ?? { id, score: 0, shared: 0 };
      entry.score += rarity * weightOf(term);
      entry.shared += Number(isWhole);
      found.set(id, entry);
    }
  }
  return [...found.values()].sort((a, b) => b.score - a.score || b.id - a.id);
}
