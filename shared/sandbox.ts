import { z } from 'zod';

export const sandboxSettingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  /** For one command with all that it starts. Without it, three quarters of the machine's memory. */
  memoryMegabytes: z.int().positive().optional(),
});

export interface BackgroundProcess {
  id: number;
  agentId: string;
  command: string;
  /** Whether it runs in the sandbox. */
  confined: boolean;
  /** The TCP ports that it listens on. `forwardPort` makes one reachable. */
  ports: number[];
}
