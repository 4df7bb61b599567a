import { z } from 'zod';
import { requireArguments } from '../browser/input.ts';

const fields = z.object({
  action: z.enum(['screenshot', 'click', 'type', 'key', 'scroll']),
  x: z.number().optional(),
  y: z.number().optional(),
  text: z.string().optional(),
  key: z.string().optional(),
  direction: z.enum(['up', 'down']).optional(),
  accept: z.boolean().optional(),
});
export type ComputerInput = z.infer<typeof fields>;

export const computerInput = fields.superRefine(
  requireArguments<ComputerInput>({ click: ['x', 'y'], type: ['text'], key: ['key'] }),
);
