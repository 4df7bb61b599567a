import { z } from 'zod';
import { defineTool } from '../harness/tool.ts';
import { resultOf } from './task.ts';

export const generateAgentTool = defineTool({
  name: 'generate_agent',
  repeatable: true,
  input: z.object({ request: z.string().min(1), save: z.boolean().optional() }),
  access: () => [{ kind: 'delegate' }],
  run: async ({ request, save }, context) =>
    resultOf(await context.delegate({ prompt: request, generate: { kind: 'agent', save } })),
});

export const generateTeamTool = defineTool({
  name: 'generate_team',
  repeatable: true,
  input: z.object({ request: z.string().min(1), job: z.string().optional() }),
  access: () => [{ kind: 'delegate' }],
  run: async ({ request, job }, context) =>
    resultOf(await context.delegate({ prompt: request, generate: { kind: 'team', job } })),
});
