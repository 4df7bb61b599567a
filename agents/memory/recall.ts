import type { Settings } from '../../shared/settings.ts';
import { BYTES_A_TOKEN } from '../loop/compaction.ts';
import type { PreparedDraft } from '../orchestrator/drafts.ts';
import { paragraphs, prompt } from '../prompts.ts';
import type { StoredMemory } from '../store/memories.ts';
import { memoryLine, toEntry } from './facts.ts';
import { type Keeper, search } from './search.ts';

const MOST_FACTS = 5;
const MOST_EPISODES = 2;
// A run's first request waits for this.
const PATIENCE_MS = 1500;

/** A job that is done daily would otherwise fill every place. An episode begins with its job. */
function latestOfEachJob(episodes: StoredMemory[]): StoredMemory[] {
  const jobs = Map.groupBy(episodes, ({ text }) => text.split('” → ')[0]);
  return [...jobs.values()].map((same) => same.reduce((latest, each) => (each.at > latest.at ? each : latest)));
}

/** Adds to a run's first message all that is pinned, and as many of the few entries that bear on it as then fit. */
export async function withRecall(
  keeper: Keeper,
  settings: Settings,
  project: string,
  draft: PreparedDraft,
): Promise<PreparedDraft> {
  const { hits } = await search(keeper, settings, project, { text: draft.text, limit: 30 }, PATIENCE_MS);
  const close = hits.filter(({ isClose, memory }) => isClose && !memory.pinned).map(({ memory }) => memory);
  const trusted = [...keeper.store.memories.pinned(project), ...close].filter(({ unconfirmed }) => !unconfirmed);
  const { fact = [], episode = [] } = Object.groupBy(
    trusted.filter(({ pinned }) => !pinned),
    ({ kind }) => kind,
  );
  const chosen = [
    ...trusted.filter(({ pinned }) => pinned),
    ...fact.slice(0, MOST_FACTS),
    ...latestOfEachJob(episode).slice(0, MOST_EPISODES),
  ];

  let room = settings.memory.recallTokens * BYTES_A_TOKEN;
  const recalled = chosen.flatMap((memory) => {
    const line = memoryLine(toEntry(memory));
    if (!memory.pinned && Buffer.byteLength(line) > room) return [];
    room -= Buffer.byteLength(line);
    return line;
  });
  if (recalled.length === 0) return draft;
  const block = prompt('prompts/recalled', { notes: recalled.map((line) => `- ${line}`).join('\n') });
  return { ...draft, recalled, attached: paragraphs([draft.attached, block]) };
}
