// What a task is. Tasks live in the database and not in files, since each holds rights that the user granted.
import { z } from 'zod';
import { MAX_MESSAGE_CHARACTERS } from '../limits.ts';
import { autonomySchema } from '../settings.ts';
import { teamChoiceSchema } from '../teams/api.ts';

const words = z.string().trim().min(1);

const taskCheckSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('command'), command: words }),
  z.strictObject({ kind: z.literal('browser'), name: words }),
]);
export type TaskCheck = z.infer<typeof taskCheckSchema>;

export const FOLLOWED_ENDINGS = ['done', 'failed', 'any'] as const;

const triggerSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('manual') }),
  /** With no `timeZone`, the machine's own. */
  z.strictObject({ kind: z.literal('schedule'), cron: words, timeZone: words.optional() }),
  z.strictObject({ kind: z.literal('files'), globs: z.array(words).min(1) }),
  z.strictObject({ kind: z.literal('commit') }),
  z.strictObject({ kind: z.literal('after'), taskId: z.int(), ending: z.enum(FOLLOWED_ENDINGS) }),
  z.strictObject({
    kind: z.literal('continuous'),
    pauseSeconds: z.number().min(0).max(86_400),
    cycles: z.int().min(1).max(1000),
  }),
]);
export type Trigger = z.infer<typeof triggerSchema>;

export const DEFAULT_PAUSE_SECONDS = 60;
export const DEFAULT_CYCLES = 20;

export const taskSpecSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(80)
    .regex(/^\P{Cc}*$/u),
  workspace: words,
  /** With neither a prompt nor a team, the task is its check alone. */
  prompt: z.string().trim().max(MAX_MESSAGE_CHARACTERS).default(''),
  agent: words.optional(),
  team: teamChoiceSchema.optional(),
  /** It comes first, and a model is called only if it fails. For a continuous task it is the goal. */
  check: taskCheckSchema.optional(),
  trigger: triggerSchema.default({ kind: 'manual' }),
  /** Edits go straight to the workspace, rather than to a copy whose result waits in the inbox. */
  inPlace: z.boolean().default(false),
  /** What is absent comes from the settings. */
  dollars: z.number().positive().optional(),
  minutes: z.number().positive().optional(),
  autonomy: autonomySchema.optional(),
  allowedHosts: z.array(words).default([]),
  allowedCommands: z.array(words).default([]),
  allowUnsandboxed: z.boolean().default(false),
});
export type TaskSpec = z.output<typeof taskSpecSchema>;
export type TaskDraft = z.input<typeof taskSpecSchema>;

export const nameKey = (name: string): string => name.normalize('NFKC').trim().toLowerCase();

export const isCheckAlone = ({ prompt, team }: Pick<TaskSpec, 'prompt' | 'team'>): boolean => !prompt && !team;

export const labelOfCheck = (check: TaskCheck): string => (check.kind === 'command' ? check.command : check.name);

/** What a turn needs to know of the task that it carries out. */
export const dutySchema = z.object({
  name: z.string(),
  check: taskCheckSchema.optional(),
  /** No model is called, even if the check fails: the task has no other work, or its last fix has not been reviewed. */
  checkOnly: z.enum(['always', 'fixWaits']).optional(),
  isolated: z.boolean(),
  dollars: z.number().optional(),
  minutes: z.number().optional(),
  allowedCommands: z.array(z.string()),
  /** For the model: what set the task off. */
  occasion: z.string().optional(),
  /** For a continuous task. `since` is the last event of the cycle before. */
  cycle: z.object({ number: z.int(), since: z.int() }).optional(),
});
export type Duty = z.infer<typeof dutySchema>;
