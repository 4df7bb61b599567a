import { z } from 'zod';
import { defineTool } from '../harness/tool.ts';

export const todoTool = defineTool({
  name: 'todo',
  repeatable: true,
  input: z.object({ items: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'doing', 'done']) })) }),
  access: () => [],
  run: ({ items }) => ({
    text: `${items.filter(({ status }) => status === 'done').length} of ${items.length} done.`,
    view: { kind: 'todo', items },
  }),
});
