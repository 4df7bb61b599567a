import { z } from 'zod';
import type { Problem } from '../problems.ts';
import { autonomySchema } from '../settings.ts';
import { teamChoiceSchema } from '../teams/api.ts';

const words = z.string().trim().min(1);

export const testFileSchema = z.strictObject({
  prompt: words,
  folder: words,
  /** The copy is set back to this commit, so that later work in the folder does not change the test. */
  commit: words.optional(),
  agent: words.optional(),
  team: words.optional(),
  inputs: teamChoiceSchema.shape.inputs,
  check: words.optional(),
  /** Counts only where it is lower than the profile's, as do the limits on money and time. */
  autonomy: autonomySchema.optional(),
  limits: z
    .strictObject({
      steps: z.int().positive().optional(),
      dollars: z.number().positive().optional(),
      minutes: z.number().positive().optional(),
    })
    .optional(),
  /** By how many percent steps and cost may exceed the baseline's. */
  tolerance: z.number().nonnegative().optional(),
});
export type TestFile = z.infer<typeof testFileSchema>;

export const measureSchema = z.object({
  passed: z.boolean(),
  /** Model replies, of all agents together. */
  steps: z.int(),
  tokens: z.number(),
  /** Absent when a price is unknown. */
  dollars: z.number().optional(),
  model: z.string().optional(),
  at: z.number(),
});
export type Measure = z.infer<typeof measureSchema>;

export interface TestEntry {
  name: string;
  file: string;
  test?: TestFile;
  baseline?: Measure;
  /** Why it, or its baseline, cannot be read. */
  problem?: Problem;
}

type Aspect = 'pass' | 'steps' | 'cost';

export interface TestResult {
  name: string;
  /** `new` passed and `failed` did not, with no passing baseline to go by. An `error` kept it from running. */
  verdict: 'same' | 'improved' | 'regressed' | 'new' | 'failed' | 'error' | 'stopped';
  worse: Aspect[];
  now?: Measure;
  baseline?: Measure;
  /** Whether this run is now the baseline. */
  recorded: boolean;
  /** The files that differ from what the folder held when the baseline was taken. */
  changedFiles: string[];
  testChanged: boolean;
  problem?: Problem;
  /** The end of a failed check's output, or else the agent's last words. */
  detail?: string;
}

const DEFAULT_TOLERANCE = 25;
// On a short job, one more look at a file is many percent.
const SPARE_STEPS = 1;

export function judge(
  now: Measure,
  baseline: Measure | undefined,
  tolerance = DEFAULT_TOLERANCE,
): Pick<TestResult, 'verdict' | 'worse'> {
  if (!now.passed)
    return baseline?.passed ? { verdict: 'regressed', worse: ['pass'] } : { verdict: 'failed', worse: [] };
  if (!baseline?.passed) return { verdict: baseline ? 'improved' : 'new', worse: [] };

  const factor = 1 + tolerance / 100;
  const spare = tolerance > 0 ? SPARE_STEPS : 0;
  const isPriced = now.dollars !== undefined && baseline.dollars !== undefined;
  const costOf = ({ dollars = 0, tokens }: Measure): number => (isPriced ? dollars : tokens);
  const excess = (one: Measure, other: Measure): Aspect[] => [
    ...(one.steps > Math.max(other.steps * factor, other.steps + spare) ? (['steps'] as const) : []),
    ...(costOf(one) > costOf(other) * factor ? (['cost'] as const) : []),
  ];
  const worse = excess(now, baseline);
  return { verdict: worse.length > 0 ? 'regressed' : excess(baseline, now).length > 0 ? 'improved' : 'same', worse };
}

/** Whether it needs nobody's attention. */
export const isSound = ({ verdict, now, recorded }: TestResult): boolean =>
  now?.passed === true && (recorded || verdict !== 'regressed');
