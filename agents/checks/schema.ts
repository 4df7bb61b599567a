// What a check file may say. Every value is read as text, so that `007` and `no` are typed as they are written.
import { z } from 'zod';
import { type Check, DESKTOP_ACTIONS, type Step } from '../../shared/checks.ts';

const ASSERTIONS = ['expect', 'gone', 'redrawn'] as const;

/** Each action's arguments. Those with a `!` cannot be left out. */
const ARGUMENTS = {
  open: [],
  click: ['mouse', 'accept'],
  hover: [],
  type: ['text!', 'submit', 'accept'],
  select: ['text!', 'accept'],
  drag: ['to!', 'accept'],
  upload: ['path!', 'accept'],
  download: ['accept'],
  press: ['accept'],
  scroll: ['in'],
  dialog: ['text'],
  go: [],
  tab: [],
  resize: [],
  desktop: ['at', 'via', 'until', 'text', 'direction', 'accept'],
} satisfies Partial<Record<keyof Step, string[]>>;
type ActionName = keyof typeof ARGUMENTS;

const DESKTOP_NEEDS = new Map(
  Object.entries({ type: ['text'], key: ['text'], drag: ['at', 'until'], scroll: ['direction'] }),
);

export const actionOf = (step: Step): ActionName | undefined =>
  (Object.keys(ARGUMENTS) as ActionName[]).find((name) => step[name] !== undefined);

export const asserts = (step: Step): boolean => ASSERTIONS.some((name) => step[name]);

function faultOf(step: Step): string | undefined {
  const action = actionOf(step);
  const takes: string[] = action ? ARGUMENTS[action] : [];
  const known = [action, ...ASSERTIONS, ...takes.map((name) => name.replace('!', ''))];
  const stray = Object.keys(step).find((key) => !known.includes(key));
  if (stray && stray in ARGUMENTS) return `${action} and ${stray} each need a step of their own, begun with "-"`;
  if (stray) return `${action ?? 'an assertion'} takes no ${stray}`;
  if (!action && !asserts(step)) return 'a step needs an action or an assertion';
  const needs = step.desktop
    ? (DESKTOP_NEEDS.get(step.desktop) ?? ['at'])
    : takes.filter((name) => name.endsWith('!')).map((name) => name.slice(0, -1));
  const missing = needs.find((name) => !(name in step));
  return missing && `${action} needs ${missing}`;
}

const words = z.string().trim().min(1, 'it is empty');
const number = z
  .string()
  .trim()
  .regex(/^-?\d{1,6}$/, 'expected a whole number')
  .transform(Number);
const pair = z.tuple([number, number]);
const flag = z.stringbool();
const direction = z.enum(['up', 'down', 'left', 'right']);
const locator = z.preprocess(
  (written) => (typeof written === 'string' ? { name: written } : written),
  z
    .strictObject({ role: words.toLowerCase(), name: words, row: words, position: number.pipe(z.int().min(1)) })
    .partial()
    .refine(({ role, name }) => role ?? name, 'it needs a role or a name'),
);

const stepSchema = z
  .strictObject({
    open: words,
    click: locator,
    hover: locator,
    type: locator,
    select: locator,
    drag: locator,
    upload: locator,
    download: locator,
    press: z.string().min(1),
    scroll: z.enum([...direction.options, 'top', 'bottom']),
    dialog: z.enum(['accept', 'dismiss']),
    go: z.enum(['back', 'reload']),
    tab: number,
    resize: pair.refine((sides) => sides.every((side) => side >= 200 && side <= 3840), 'each side is 200 to 3840'),
    desktop: z.enum(DESKTOP_ACTIONS),
    text: z.string(),
    submit: flag,
    mouse: z.enum(['double', 'right']),
    accept: flag,
    path: words,
    to: locator,
    in: locator,
    at: pair,
    via: z.array(pair).max(100),
    until: pair,
    direction,
    expect: words,
    gone: words,
    redrawn: flag,
  })
  .partial()
  .superRefine((step, context) => {
    const message = faultOf(step);
    if (message) context.addIssue({ code: 'custom', message });
  });

/** A check that could not fail is an error. */
function requireAssertions(steps: Step[], context: z.RefinementCtx): void {
  const fault = (at: number, message: string): void => context.addIssue({ code: 'custom', path: [at], message });
  if (!steps[0]?.open) fault(0, 'the first step must be open');
  for (const [at, step] of steps.entries()) {
    const next = steps[at + 1];
    const isFollowed = next && (next.desktop || next.dialog || !actionOf(next));
    if (step.desktop && !asserts(step) && !isFollowed) fault(at, 'an assertion must follow a desktop step');
    if (step.redrawn && !steps.slice(0, at + 1).some(({ desktop }) => desktop))
      fault(at, 'redrawn follows a desktop step');
  }
  if (!steps.some(asserts)) fault(steps.length - 1, 'no step has an expect, so nothing is checked');
}

export const checkSchema: z.ZodType<Check> = z.strictObject({
  server: words.optional(),
  login: words.optional(),
  consoleErrors: z.enum(['fail', 'ignore']).optional(),
  steps: z.array(stepSchema).min(1).superRefine(requireAssertions),
});
