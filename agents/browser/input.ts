import { z } from 'zod';
import type { BrowserLevel } from '../../shared/requests.ts';

/** A check for a flat schema: the arguments that each action cannot do without. */
export function requireArguments<Input extends { action: string }>(
  needs: Partial<Record<Input['action'], (keyof Input & string)[]>>,
): (input: Input, check: z.RefinementCtx) => void {
  return (input, check) => {
    const action: Input['action'] = input.action;
    for (const name of needs[action] ?? []) {
      if (input[name] === undefined) check.addIssue({ code: 'custom', path: [name], message: `${action} needs it` });
    }
  };
}

const fields = z.object({
  action: z.enum(['open', 'snapshot', 'find', 'click', 'type', 'press', 'scroll', 'tab']),
  url: z.string().optional(),
  ref: z.string().optional(),
  text: z.string().optional(),
  submit: z.boolean().optional(),
  key: z.string().optional(),
  direction: z.enum(['up', 'down']).optional(),
  index: z.int().optional(),
  expect: z.string().optional(),
  goal: z.string().optional(),
  accept: z.boolean().optional(),
});
export type BrowserInput = z.infer<typeof fields>;

export const browserInput = fields
  .superRefine(
    requireArguments<BrowserInput>({
      open: ['url'],
      find: ['text'],
      type: ['ref', 'text'],
      press: ['key'],
      tab: ['index'],
    }),
  )
  .refine(({ action, ref, text }) => action !== 'click' || ref || text?.trim(), 'click needs ref or text');

const KEYS_THAT_WRITE_NOTHING = /^(Shift\+)?(Enter|Escape|Tab|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

/** The browser level that an action of `browser` or `computer` needs. */
export function levelOf({ action, key = '' }: { action: string; key?: string }): BrowserLevel {
  if (action === 'press' || action === 'key') return KEYS_THAT_WRITE_NOTHING.test(key) ? 'click' : 'type';
  return action === 'click' || action === 'type' ? action : 'observe';
}
