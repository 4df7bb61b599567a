import type { MemoryQuery } from '../../shared/memory.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import type { KeySources } from '../models/endpoint.ts';
import type { Services } from '../orchestrator/run.ts';
import { isShelvedIn, type StoredMemory } from '../store/memories.ts';
import type { Near } from './vectors.ts';
import { byWords } from './words.ts';

export type Keeper = Pick<Services, 'home' | 'store' | 'secrets' | 'resources'> & KeySources;

const CANDIDATES = 50;
// Of reciprocal rank fusion: how slowly a place's worth falls.
const FUSION_K = 20;
// An episode repeats the words of its request, and says less than a fact that has them.
const EPISODE_WEIGHT = 0.8;
const SEARCH_PATIENCE_MS = 10_000;
const LIKE_ENOUGH = 0.45;
const SHARE_OF_BEST = 0.3;

export interface Hit {
  memory: StoredMemory;
  /** Whether it bears on the query enough to be offered unasked. */
  isClose: boolean;
}

/** By words and, when an embedding model is set and answers, by meaning too. Best first. */
export async function search(
  keeper: Keeper,
  settings: Settings,
  project: string,
  { text, layer, limit }: MemoryQuery & { text: string; limit: number },
  patienceMs = SEARCH_PATIENCE_MS,
): Promise<{ hits: Hit[]; problem?: Problem }> {
  const { memories } = keeper.store;
  let near: Near[] = [];
  let problem: Problem | undefined;
  if (settings.models.embedding?.trim()) {
    const { Meanings } = await import('./meaning.ts');
    const { withoutSecrets } = await import('./facts.ts');
    try {
      near = await keeper.resources
        .get(Meanings)
        .near(keeper, settings, project, withoutSecrets(text.slice(0, 2000), keeper), patienceMs);
    } catch (error) {
      problem = problemOf(error);
    }
  }
  const most = Math.max(limit, CANDIDATES);
  const worded = byWords(memories, project, text, layer).slice(0, most);
  const scores = new Map<number, number>();
  for (const ranking of [worded, near.slice(0, most)])
    ranking.forEach(({ id }, place) => scores.set(id, (scores.get(id) ?? 0) + 1 / (FUSION_K + place)));

  const least = SHARE_OF_BEST * (worded[0]?.score ?? 0);
  const close = new Set([
    ...worded.filter(({ shared, score }) => shared > 0 && score >= least).map(({ id }) => id),
    ...near.filter(({ likeness }) => likeness >= LIKE_ENOUGH).map(({ id }) => id),
  ]);
  const scoreOf = ({ id, kind }: StoredMemory): number =>
    (scores.get(id) ?? 0) * (kind === 'episode' ? EPISODE_WEIGHT : 1);
  const found = memories.read([...scores.keys()]).filter((memory) => isShelvedIn(memory, project, layer));
  const best = found.toSorted((a, b) => scoreOf(b) - scoreOf(a)).slice(0, limit);
  return { hits: best.map((memory) => ({ memory, isClose: close.has(memory.id) })), problem };
}
