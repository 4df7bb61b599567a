import { z } from 'zod';
import { agentSchema } from '../agents/definitions/agent-schema.ts';
import { settingsSchema } from '../shared/settings.ts';
import { teamSchema } from '../shared/teams/schema.ts';

// Draft 7 is the latest that every editor reads.
const published = (title: string, schema: z.ZodType): object => ({
  title,
  ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }),
});

/** What belongs in `schemas/`, by file name. */
export const JSON_SCHEMAS: Record<string, object> = {
  'agent.json': published("A Cadre agent's front matter", agentSchema),
  'team.json': published('A Cadre team', teamSchema),
  'settings.json': { ...published("Cadre's settings", settingsSchema), allowTrailingCommas: true, allowComments: true },
};
