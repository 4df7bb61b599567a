import { z } from 'zod';
import { defineTool, ToolError } from '../harness/tool.ts';

export const askTool = defineTool({
  name: 'ask',
  repeatable: true,
  input: z.object({ question: z.string().min(1), options: z.array(z.string()).optional() }),
  access: () => [],
  async run({ question, options = [] }, context) {
    const answer = await context.ask({ kind: 'question', question, options });
    context.signal.throwIfAborted();
    if (answer?.kind === 'reply') return { text: `The user answered: ${answer.text}` };
    const cause = answer ? 'The user chose not to answer.' : 'This run has nobody to ask.';
    throw new ToolError(cause, 'Take the most careful choice, and say in your answer which you took.', 'refused');
  },
});
