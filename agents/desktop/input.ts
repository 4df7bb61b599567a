import { z } from 'zod';
import type { BrowserLevel } from '../../shared/requests.ts';
import { COMPUTER_ACTIONS } from '../../shared/results.ts';
import { requireArguments } from '../browser/input.ts';
import { DIRECTIONS } from './driver-api.ts';

const LONGEST_TEXT = 5000;
const MOST_WAYPOINTS = 100;

const fields = z.object({
  action: z.enum(COMPUTER_ACTIONS),
  x: z.number().optional(),
  y: z.number().optional(),
  toX: z.number().optional(),
  toY: z.number().optional(),
  via: z
    .array(z.object({ x: z.number(), y: z.number() }))
    .max(MOST_WAYPOINTS)
    .optional(),
  text: z
    .string()
    .refine((text) => text.length <= LONGEST_TEXT, `type at most ${LONGEST_TEXT} characters at once`)
    .refine((text) => !/(?![\n\r\t])[\p{Cc}\p{Cs}]/u.test(text), 'holds a control character; press keys with `key`')
    .transform((text) => text.replace(/\r\n?/g, '\n'))
    .optional(),
  key: z.string().optional(),
  direction: z.enum(DIRECTIONS).optional(),
});
export type ComputerInput = z.infer<typeof fields>;

export const computerInput = fields.superRefine(
  requireArguments<ComputerInput>({
    move: ['x', 'y'],
    click: ['x', 'y'],
    double_click: ['x', 'y'],
    right_click: ['x', 'y'],
    drag: ['x', 'y', 'toX', 'toY'],
    zoom: ['x', 'y', 'toX', 'toY'],
    type: ['text'],
    key: ['key'],
  }),
);

const KEYS_THAT_WRITE_NOTHING =
  /^(shift\+)?(enter|return|esc(ape)?|tab|home|end|page(up|down)|(arrow)?(up|down|left|right))$/i;

const LEVELS: Record<ComputerInput['action'], BrowserLevel> = {
  screenshot: 'observe',
  zoom: 'observe',
  move: 'observe',
  scroll: 'observe',
  click: 'click',
  double_click: 'click',
  right_click: 'click',
  drag: 'click',
  type: 'type',
  key: 'type',
};

export const levelOf = ({ action, key = '' }: ComputerInput): BrowserLevel =>
  action === 'key' && KEYS_THAT_WRITE_NOTHING.test(key) ? 'click' : LEVELS[action];
