import { z } from 'zod';
import { BROWSER_LEVELS } from '../requests.ts';

export const MOST_STEPS = 200;
export const DEFAULT_SEND_BACKS = 2;

/** Each is also the field that makes a step one of its kind. */
export const STEP_KINDS = ['agent', 'run', 'check', 'approve', 'team'] as const;
export type StepKind = (typeof STEP_KINDS)[number];

/** A `command` can be the whole of a step's `run`. Any other value is only ever text. */
export const INPUT_TYPES = ['string', 'number', 'boolean', 'list', 'command'] as const;

/** Of a step, an input or an output, in any script. It has no dot, so that it can stand in a reference. */
export const IDENTIFIER = /^[\p{L}\p{N}_-]+$/u;

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const text = scalar.transform(String);
const words = text.pipe(z.string().trim().min(1, 'expected some text'));
const identifier = words.pipe(z.string().max(60).regex(IDENTIFIER, 'expected letters, digits, - and _ only'));
const list = z
  .union([z.array(text), text.transform((line) => line.split(/[,，、](?![^{]*\})/))], 'expected a list')
  .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean));
const environment = z.record(z.string().regex(/^[A-Za-z_]\w*$/), text);
const port = z.int().min(1).max(65_535);

/**
 * The form of a value, by example: `string`, `number`, `boolean`, `list` (of strings), `json` (anything), `a|b` (one of
 * these words), a list of one shape, or a map of shapes, in which a key that ends in `?` may be left out.
 */
export type Shape = string | [Shape] | { [key: string]: Shape };
const shape: z.ZodType<Shape> = z.lazy(() =>
  z.union(
    [
      z.string().regex(/^(string|number|boolean|list|json|[^|]+(\|[^|]+)+)$/),
      z.tuple([shape]),
      z.record(z.string(), shape),
    ],
    'expected string, number, boolean, list, json, words such as low|high, [a shape] or a map of shapes',
  ),
);

const inputSchema = z.strictObject({
  type: z.enum(INPUT_TYPES).default('string'),
  description: text.optional(),
  default: z
    .union([scalar, z.array(text)])
    .optional()
    .describe('Without one, the input must be given.'),
  options: z.array(text).optional(),
});

const stepSchema = z.strictObject({
  id: identifier,
  title: text.optional(),
  needs: list.default([]).describe('The steps that come before it.'),
  if: words.optional().describe('It is skipped unless this holds, such as: steps.review.outputs.faults > 0'),
  forEach: z
    .union([words, z.array(scalar)])
    .optional()
    .describe('A list, or a reference to one. Each entry is {{item}}.'),
  onFail: z
    .union(
      [
        z.literal('continue'),
        z.strictObject({ goto: identifier.optional(), max: z.int().min(0).max(20).default(DEFAULT_SEND_BACKS) }),
      ],
      'expected continue, or a map with goto (a step) and max (a number up to 20, with no quotes)',
    )
    .optional()
    .describe('Sends a failure back to goto or, with none, to the owners of the failing files, up to max times.'),
  repeatable: z.boolean().default(true).describe('If false, it asks before it runs a second time.'),
  outputs: z.record(z.string(), shape).optional().describe('The JSON that it must end with.'),
  env: environment.optional(),
  workingDir: words.optional(),
  writes: list.optional().describe('The paths that it owns, and outside which it cannot write.'),

  agent: words.optional(),
  prompt: text.optional().describe("The agent's job, or the other team's {{input}}."),
  model: words.optional(),
  maxTurns: z.int().positive().optional(),
  readOnly: z.boolean().optional(),
  isolation: z.literal('worktree').optional(),
  gate: z.boolean().optional().describe('The agent gives a verdict, and fails the step with it.'),

  run: words.optional().describe('A command.'),
  timeout: z.number().positive().max(3600).optional().describe('In seconds.'),
  serve: port.optional().describe('The command is a server. It passes once it listens on this port, and stays up.'),
  devices: list.optional(),
  ports: z.array(port).optional().describe("Ports of the user's machine that the command asks to reach."),
  lock: words.optional(),

  check: words.optional().describe('The name of a saved browser check.'),
  approve: words.optional().describe('What a person is asked to approve.'),
  team: words.optional().describe('The name of another team.'),
  with: z
    .record(z.string(), z.union([scalar, z.array(text)]))
    .optional()
    .describe("The other team's inputs."),
});

/** An agent that exists only in this team. An agent file of the same name is used instead. */
const memberSchema = z.strictObject({
  description: text.default(''),
  instructions: text.default(''),
  tools: list.default([]),
  browser: z.enum(BROWSER_LEVELS).optional(),
  model: words.optional(),
});

export const teamSchema = z.strictObject({
  $schema: z.string().optional(),
  name: words.pipe(z.string().max(100)).optional(),
  description: text.default(''),
  inputs: z.record(identifier, inputSchema).default({}),
  env: environment.default({}).describe('For the commands of every step.'),
  agents: z.record(z.string(), memberSchema).default({}),
  steps: z.array(stepSchema).min(1, 'expected at least one step').max(MOST_STEPS),
});

export type Step = z.infer<typeof stepSchema>;
export type TeamInput = z.infer<typeof inputSchema>;
export type InputValue = string | number | boolean | string[];

export interface Team extends Omit<z.infer<typeof teamSchema>, '$schema'> {
  name: string;
  file: string;
  source: 'builtin' | 'home' | 'workspace';
}

const EVERY_KIND = ['id', 'title', 'needs', 'if', 'onFail', 'repeatable'] as const;
const IN_A_FOLDER = ['forEach', 'outputs', 'env', 'workingDir', 'writes'] as const;

/** The fields that a step of each kind may have. */
export const FIELDS_OF: Record<StepKind, (keyof Step)[]> = {
  agent: [...EVERY_KIND, ...IN_A_FOLDER, 'agent', 'prompt', 'model', 'maxTurns', 'readOnly', 'isolation', 'gate'],
  run: [...EVERY_KIND, ...IN_A_FOLDER, 'run', 'timeout', 'serve', 'devices', 'ports', 'lock'],
  check: [...EVERY_KIND, 'check'],
  approve: [...EVERY_KIND, 'approve'],
  team: [...EVERY_KIND, 'forEach', 'team', 'prompt', 'with'],
};

export const kindOf = (step: Partial<Record<StepKind, unknown>>): StepKind =>
  STEP_KINDS.find((kind) => step[kind] !== undefined) ?? 'agent';
