import { z } from 'zod';
import { PLAIN_NAME } from '../../shared/logins.ts';
import type { BrowserLevel } from '../../shared/requests.ts';
import type { Wanted } from './targets.ts';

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

const words = z.string().optional();
const flag = z.boolean().optional();

const LEVELS = {
  open: 'observe',
  snapshot: 'observe',
  find: 'observe',
  read: 'observe',
  click: 'click',
  type: 'type',
  fill: 'type',
  select: 'click',
  press: 'type',
  hover: 'observe',
  drag: 'click',
  scroll: 'observe',
  dialog: 'click',
  upload: 'type',
  download: 'click',
  tab: 'observe',
  back: 'observe',
  reload: 'observe',
  wait: 'observe',
  resize: 'observe',
  screenshot: 'observe',
  evaluate: 'type',
  console: 'observe',
  network: 'observe',
  inspect: 'observe',
  patrol: 'observe',
  save: 'observe',
} as const satisfies Record<string, BrowserLevel>;
type Action = keyof typeof LEVELS;

const MOST_ITEMS = 50;

const fields = z.object({
  action: z.enum(Object.keys(LEVELS) as [Action]),
  url: words,
  urls: z.array(z.string()).min(1).max(MOST_ITEMS).optional(),
  ref: words,
  text: words,
  label: words,
  role: words,
  to: words,
  submit: flag,
  fields: z
    .array(z.object({ ref: words, label: words, text: z.string() }))
    .min(1)
    .max(MOST_ITEMS)
    .optional(),
  mouse: z.enum(['double', 'right']).optional(),
  key: words,
  direction: z.enum(['up', 'down', 'left', 'right', 'top', 'bottom']).optional(),
  index: z.int().optional(),
  path: words,
  code: words,
  width: z.int().min(200).max(3840).optional(),
  height: z.int().min(200).max(2160).optional(),
  styles: z.array(z.string()).optional(),
  expect: words,
  gone: words,
  goal: words,
  accept: flag,
});

export type BrowserInput = z.infer<typeof fields>;

/** For these `text` is the value, so it cannot name the target. */
const takesValue = (action: Action): boolean => action === 'type' || action === 'select';
const NEED_TARGETS = new Set<Action>(['click', 'type', 'select', 'hover', 'drag', 'upload', 'download', 'inspect']);

export function wantedBy({ action, ref, text, label, role }: BrowserInput): Wanted {
  const name = label?.trim() || takesValue(action) ? label : text;
  const hints = { isField: takesValue(action), onlyLooks: LEVELS[action] === 'observe' };
  return { ref: ref?.trim(), name: name?.trim(), role: role?.trim(), ...hints };
}

export function hasTarget(input: BrowserInput): boolean {
  const { ref, name, role } = wantedBy(input);
  return Boolean(ref || name || role);
}

export const browserInput = fields
  .superRefine(
    requireArguments<BrowserInput>({
      open: ['url'],
      find: ['text'],
      type: ['text'],
      select: ['text'],
      fill: ['fields'],
      press: ['key'],
      drag: ['to'],
      dialog: ['accept'],
      upload: ['path'],
      tab: ['index'],
      resize: ['width', 'height'],
      evaluate: ['code'],
      patrol: ['urls'],
    }),
  )
  .superRefine((input, check) => {
    const { action, expect, gone, text } = input;
    const need = (what: string): void => check.addIssue({ code: 'custom', message: `${action} needs ${what}` });
    if (NEED_TARGETS.has(action) && !hasTarget(input)) need(takesValue(action) ? 'ref or label' : 'ref or text');
    if (input.fields?.some(({ ref, label }) => !ref?.trim() && !label?.trim())) need('a ref or label in each field');
    if (action === 'wait' && !(expect || text || gone)?.trim()) need('expect or gone');
    if (action === 'save' && !PLAIN_NAME.test(text ?? '')) need('a name in text, of letters, digits, - and _');
    if (action === 'drag' && !input.to?.trim()) need('a ref or text in to');
  });

export const onlyTypes = ({ action, submit }: BrowserInput): boolean => /^(type|fill)$/.test(action) && !submit;

const KEYS_THAT_WRITE_NOTHING = /^(Shift\+)?(Enter|Escape|Tab|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

/** The browser level that an action needs. */
export function levelOf({ action, key = '', text }: { action: string; key?: string; text?: string }): BrowserLevel {
  if (action === 'press' || action === 'key') return KEYS_THAT_WRITE_NOTHING.test(key) ? 'click' : 'type';
  return action === 'dialog' && text ? 'type' : (LEVELS[action as Action] ?? 'observe');
}
