// What the user does with memory, in the window or the CLI.
import { basename } from 'node:path';
import type { MemoryApi, MemoryEntry } from '../../shared/memory.ts';
import { ProblemError } from '../../shared/problems.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { loadSettings } from '../definitions/settings.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { isShelvedIn, PERSONAL, type StoredMemory } from '../store/memories.ts';
import { dayOf, keep, saveFact, toEntry } from './facts.ts';
import { search } from './search.ts';

const LISTED = 20;
const EVERY = 1e9;

function markdownOf(heading: string, entries: MemoryEntry[]): string[] {
  const items = entries.map(({ text, topic, at, runId, pinned, unconfirmed, stale }) => {
    const marks = [
      dayOf(at),
      runId && `run ${runId}`,
      pinned && 'pinned',
      unconfirmed && 'unconfirmed',
      stale.length > 0 && 'may be stale',
    ];
    return `- ${topic ? `**${topic}**: ` : ''}${text.replaceAll('\n', '\n  ')} _(${marks.filter(Boolean).join(', ')})_`;
  });
  return items.length > 0 ? [`## ${heading}`, items.join('\n')] : [];
}

export function createLibrary(services: Services, finishWiping: () => Promise<unknown>): MemoryApi {
  const { store, env, home, resources } = services;
  const { memories } = store;

  function own(project: string, id: number): StoredMemory {
    const [memory] = memories.read([id]);
    if (!memory || !isShelvedIn(memory, project)) throw new ProblemError('memoryGone', { id });
    return memory;
  }

  return {
    async findMemories(folder, { text = '', layer, limit = LISTED }) {
      const project = workspaceFolder(folder);
      if (!text.trim()) {
        const pinned = memories.pinned(project).filter((memory) => isShelvedIn(memory, project, layer));
        return {
          entries: [...pinned, ...memories.latest(project, layer, limit).filter((memory) => !memory.pinned)]
            .slice(0, limit)
            .map(toEntry),
        };
      }
      const settings = await loadSettings(env, home, workspaceAt(services, project));
      const { hits, problem } = await search(services, settings, project, { text, layer, limit });
      return { entries: hits.map(({ memory }) => toEntry(memory)), problem };
    },

    async addMemory(folder, text, { personal, topic }) {
      return toEntry(
        saveFact(services, { project: personal ? PERSONAL : workspaceFolder(folder), text, topic }, true).fact,
      );
    },

    async changeMemory(folder, id, { text, pinned, personal, confirmed }) {
      const project = workspaceFolder(folder);
      store.atomically(() => {
        const old = own(project, id);
        const isRestated = text !== undefined || personal !== undefined || confirmed === true;
        if (isRestated && old.kind === 'episode') throw new ProblemError('memoryIsEpisode');
        // Pinning is the user's word for it too.
        if (!isRestated && !(pinned && (old.unconfirmed || old.superseded)))
          return void keep(services, { ...old, pinned: pinned ?? old.pinned });
        const place = personal === undefined ? old.project : personal ? PERSONAL : project;
        saveFact(
          services,
          {
            ...old,
            project: place,
            text: text ?? old.text,
            pinned: pinned ?? (old.pinned || undefined),
            unconfirmed: false,
          },
          true,
        );
      });
      resources.peek((await import('./meaning.ts')).Meanings)?.noteEdit();
    },

    async forgetMemory(folder, id) {
      memories.forget(own(workspaceFolder(folder), id).id);
      await finishWiping();
    },

    async memoryAsMarkdown(folder) {
      const project = workspaceFolder(folder);
      const sections = Object.entries({ facts: 'Facts', personal: 'Personal', episodes: 'Earlier runs' }).flatMap(
        ([layer, heading]) =>
          markdownOf(
            heading,
            memories
              .latest(project, layer as 'facts', EVERY)
              .filter(({ superseded }) => !superseded)
              .map(toEntry),
          ),
      );
      return `${[`# Memory of ${basename(project)}`, ...sections].join('\n\n')}\n`;
    },
  };
}
