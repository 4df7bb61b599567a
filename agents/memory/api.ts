import type { MemoryApi } from '../../shared/memory.ts';
import type { Services } from '../orchestrator/run.ts';

/** The work behind it loads at first use. */
export function createMemory(services: Services, finishWiping: () => Promise<unknown>): MemoryApi {
  const load = async (): Promise<MemoryApi> => (await import('./library.ts')).createLibrary(services, finishWiping);
  return {
    findMemories: async (...args) => (await load()).findMemories(...args),
    addMemory: async (...args) => (await load()).addMemory(...args),
    changeMemory: async (...args) => (await load()).changeMemory(...args),
    forgetMemory: async (...args) => (await load()).forgetMemory(...args),
    memoryAsMarkdown: async (...args) => (await load()).memoryAsMarkdown(...args),
  };
}
