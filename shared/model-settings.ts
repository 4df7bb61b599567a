import { z } from 'zod';
import { APIS, isPreset, PRESET_IDS } from './providers.ts';

/** What an agent may name instead of a model. */
export const MODEL_ROLES = ['main', 'planning', 'coding', 'vision', 'fast'] as const;
/** Each setting that names a model. */
export const MODEL_USES = [...MODEL_ROLES, 'fallback', 'embedding'] as const;
export type ModelUse = (typeof MODEL_USES)[number];

export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export const tokenCountSchema = z.int().positive();
const dollarsPerMillion = z.number().nonnegative();

export const priceSchema = z.strictObject({
  input: dollarsPerMillion,
  output: dollarsPerMillion,
  cachedInput: dollarsPerMillion.optional(),
  cacheWrite: dollarsPerMillion.optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const modelOptionsSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  thinking: z.boolean().optional(),
  effort: z.enum(EFFORTS).optional(),
  /** The longest reply, with its reasoning. */
  outputTokens: tokenCountSchema.optional(),
});
export type ModelOptions = z.infer<typeof modelOptionsSchema>;

export const providersSchema = z.record(
  z.string().regex(/^[a-z][a-z\d.-]*$/, 'a name of lower-case letters, digits, dots and hyphens'),
  z.strictObject({
    baseUrl: z.string().optional(),
    /** Whose ways it has, when neither its name nor its address says. */
    preset: z.enum(PRESET_IDS).optional(),
    api: z.enum(APIS).optional(),
    /** The environment variable that holds its key. */
    keyVariable: z.string().optional(),
    requestsPerMinute: z.number().positive().optional(),
  }),
);
export type Providers = z.infer<typeof providersSchema>;

export const modelsSchema = z.strictObject({
  main: z.string().optional(),
  planning: z.string().optional(),
  coding: z.string().optional(),
  vision: z.string().optional(),
  /** A cheap one, for exploring, summaries and titles. */
  fast: z.string().optional(),
  /** Takes over from one that keeps failing. */
  fallback: z.string().optional(),
  /** For searching memory by meaning. */
  embedding: z.string().optional(),
  /** Whether each model, by name, takes images. */
  images: z.record(z.string(), z.boolean()).optional(),
  contextTokens: z.record(z.string(), tokenCountSchema).optional(),
  options: z.record(z.string(), modelOptionsSchema).optional(),
  coordinates: z.enum(['pixels', 'grid']).optional(),
});

/**
 * `MODEL@PROVIDER`, or a model of the default endpoint. Slashes and colons are already part of models' own names, and
 * so is an `@` before anything but a provider.
 */
export function splitModel(name: string, providers: Providers): { model: string; provider?: string } {
  const [, model = '', provider = ''] = /^(.+)@([^@]+)$/.exec(name) ?? [];
  return isPreset(provider) || Object.hasOwn(providers, provider) ? { model, provider } : { model: name };
}

export const joinModel = (model: string, provider?: string): string => (provider ? `${model}@${provider}` : model);

/** With the presets of `names`, which the user has chosen. A workspace's files can use no others. */
export function withProvidersOf(names: (string | undefined)[], providers: Providers): Providers {
  const ids = names.flatMap((name) => splitModel(name ?? '', providers).provider ?? []);
  return { ...Object.fromEntries(ids.map((id) => [id, {}])), ...providers };
}

/** A model's entry in a table of the settings. Its name may be one that every object has, such as `constructor`. */
export const entryFor = <Entry>(table: Record<string, Entry> | undefined, name: string): Entry | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;
