import { z } from 'zod';
import { defineTool, type Tool, ToolError } from '../harness/tool.ts';

const RESULTS = 8;

const searchTool = (name: 'websearch' | 'codesearch'): Tool<{ query: string }> =>
  defineTool({
    name,
    input: z.object({ query: z.string().trim().min(1) }),
    repeatable: true,
    isOffered: ({ plan }) => plan.search !== undefined,
    // It reaches only the service that the user set up for this.
    access: () => [],
    async run({ query }, { search: setup, env, signal }) {
      if (!setup) throw new ToolError('No search service is set up any more.', 'Do without it.');
      const { search, hitsInWords } = await import('../web/search.ts');
      const isCode = name === 'codesearch';
      const hits = await search(setup, { text: query, count: RESULTS, isCode }, env, signal);
      return { text: hitsInWords(hits, isCode), view: { kind: 'matches', count: hits.length } };
    },
  });

export const websearchTool = searchTool('websearch');
export const codesearchTool = searchTool('codesearch');
