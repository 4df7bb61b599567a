import { z } from 'zod';

const words = z.array(z.string().min(1));

export const lspSettingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  /** How long an edit waits for its errors. Those that take longer reach the agent with its next step. */
  waitMs: z.int().min(0).max(60_000).default(1000),
  /** How long a final answer waits for the errors that are still being worked out. */
  answerWaitMs: z.int().min(0).max(600_000).default(30_000),
  idleMinutes: z.number().positive().max(1440).default(10),
  /** By name. `false` switches one of Cadre's off, and a known name changes only what is given. */
  servers: z
    .record(
      z.string(),
      z.union([
        z.literal(false),
        z.strictObject({
          command: words.min(1),
          extensions: words.optional(),
          projectFiles: words.optional(),
          options: z.record(z.string(), z.unknown()).optional(),
        }),
      ]),
    )
    .default({}),
});
export type LspSettings = z.infer<typeof lspSettingsSchema>;

/** For one language that a folder holds. */
export interface ServerStatus {
  name: string;
  language: string;
  state: 'missing' | 'needsTrust' | 'needsApproval' | 'idle' | 'starting' | 'running' | 'failed';
  /** Whether a project file, and not only a source file, shows the language. */
  isProject: boolean;
  /** The command that installs it, the program in use, or why it failed. */
  detail: string;
}
