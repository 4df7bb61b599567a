import { z } from 'zod';
import { defineTool } from '../harness/tool.ts';

const input = z.object({ query: z.string().optional(), fact: z.string().optional(), topic: z.string().optional() });
export type MemoryInput = z.infer<typeof input>;

export const memoryTool = defineTool({
  name: 'memory',
  input,
  // Saved twice, a fact supersedes itself.
  repeatable: true,
  isOffered: ({ plan }) => plan.settings.memory.enabled,
  access: () => [],
  run: (request, context) => context.consultMemory(request),
});
