import { z } from 'zod';
import { defineTool } from '../harness/tool.ts';

export const processTool = defineTool({
  name: 'process',
  input: z.object({ id: z.int() }),
  access: () => [],
  run({ id }, { shells }) {
    shells.stopProcess(id);
    return { text: 'Stopped.' };
  },
});
