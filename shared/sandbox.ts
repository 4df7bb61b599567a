import { z } from 'zod';

export const sandboxSettingsSchema = z.strictObject({ enabled: z.boolean().default(true) });

export interface BackgroundProcess {
  id: number;
  agentId: string;
  command: string;
}
