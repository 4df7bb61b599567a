import { z } from 'zod';
import { lspSettingsSchema } from './language-servers.ts';
import { memorySettingsSchema } from './memory.ts';
import { modelsSchema, priceSchema, providersSchema } from './model-settings.ts';
import { APIS } from './providers.ts';
import { sandboxSettingsSchema } from './sandbox.ts';
import { searchServiceSchema } from './search.ts';

/** From the fewest rights to the most. */
export const AUTONOMY_LEVELS = ['suggest', 'ask', 'auto'] as const;
export const autonomySchema = z.enum(AUTONOMY_LEVELS);
export type Autonomy = z.infer<typeof autonomySchema>;

const LANGUAGES = ['en', 'zh-CN'] as const;
export type Language = (typeof LANGUAGES)[number];

const count = z.int().positive();
// A day, which keeps clear of the longest delay that a timer takes.
const seconds = z.number().positive().max(86_400);

const limitsSchema = z.strictObject({
  steps: count.default(50),
  parallel: count.default(3),
  depth: z.int().nonnegative().default(3),
  subagentsPerTurn: count.default(50),
  resultBytes: count.min(1000).default(30_000),
  toolSeconds: seconds.default(120),
  thinkingSeconds: seconds.default(300),
  stallSeconds: seconds.default(60),
  retries: z.int().nonnegative().default(6),
  dollars: z.number().positive().default(10),
  minutes: z.number().positive().default(120),
  contextTokens: count.optional(),
});
export type Limits = z.infer<typeof limitsSchema>;

const ruleList = z.array(z.string().trim().min(1)).default([]);
export const commandRulesSchema = z.strictObject({ allow: ruleList, ask: ruleList, deny: ruleList });
export type CommandRules = z.infer<typeof commandRulesSchema>;

/** What is absent sets no limit. */
export const retentionSchema = z.strictObject({
  /** Runs that have been idle for longer are deleted. */
  days: count.optional(),
  /** Runs beyond the latest so many are deleted. */
  runs: count.optional(),
});
export type Retention = z.infer<typeof retentionSchema>;

export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  endpoint: z.strictObject({ baseUrl: z.string().optional(), api: z.enum(APIS).optional() }).prefault({}),
  providers: providersSchema.default({}),
  models: modelsSchema.prefault({}),
  prices: z.record(z.string(), priceSchema).default({}),
  autonomy: autonomySchema.default('ask'),
  /** Has every chat and task done by one agent, with no subagents. */
  singleAgent: z.boolean().default(false),
  allowedHosts: z.array(z.string()).default([]),
  disabledAgents: z.array(z.string().trim().min(1)).default([]),
  permissions: commandRulesSchema.prefault({}),
  browser: z.strictObject({ executable: z.string().optional(), headless: z.boolean().default(false) }).prefault({}),
  search: z.strictObject({ service: searchServiceSchema.optional(), url: z.string().optional() }).prefault({}),
  sandbox: sandboxSettingsSchema.prefault({}),
  lsp: lspSettingsSchema.prefault({}),
  memory: memorySettingsSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  tasks: z.strictObject({ parallel: count.default(2) }).prefault({}),
  /** An empty shortcut is none. */
  tray: z.strictObject({ shortcut: z.string().trim().default('CommandOrControl+Alt+K') }).prefault({}),
  retention: retentionSchema.prefault({}),
  language: z.enum(['system', ...LANGUAGES]).default('system'),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingsPatch = z.input<typeof settingsSchema>;
