import { z } from 'zod';
import type { ListedModel } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { clientOf } from './client.ts';
import type { Endpoint } from './endpoint.ts';
import { knownFacts, mergeFacts } from './facts.ts';
import { classify } from './failures.ts';

const LISTING_MS = 15_000;

const lenient = <Type extends z.ZodType>(type: Type): z.ZodCatch<z.ZodOptional<Type>> =>
  type.optional().catch(undefined);
const tokens = lenient(z.int().positive());
const words = lenient(z.array(z.string()));
const perMillion = z
  .string()
  .transform((perToken) => Number((Number(perToken) * 1e6).toPrecision(6)))
  .pipe(z.number().nonnegative());

/** The format has only `id`. The rest is what OpenRouter, Kimi and vLLM add. */
const entrySchema = z.object({
  id: z.string(),
  context_length: tokens,
  max_model_len: tokens,
  supports_image_in: lenient(z.boolean()),
  supported_parameters: words,
  architecture: lenient(z.object({ input_modalities: words })),
  pricing: lenient(z.object({ prompt: perMillion, completion: perMillion })),
});

export async function compatibleModels(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
  const listed = z
    .object({ data: z.array(entrySchema) })
    .safeParse(await clientOf(endpoint).get('/models', { signal }));
  if (!listed.success) throw new ProblemError('notAnEndpoint', { detail: 'GET /models' });
  return listed.data.data.map(({ id, pricing, ...entry }) => ({
    // Gemini lists with a prefix what it is asked for without.
    name: endpoint.preset === 'gemini' ? id.replace(/^models\//, '') : id,
    contextTokens: entry.max_model_len ?? entry.context_length,
    images: entry.architecture?.input_modalities?.includes('image') ?? entry.supports_image_in,
    tools: entry.supported_parameters?.includes('tools'),
    price: pricing && { input: pricing.prompt, output: pricing.completion },
  }));
}

/** By name, each with what the provider says of it, and otherwise the price list. */
export async function listModels(endpoint: Endpoint, patienceMs = LISTING_MS): Promise<ListedModel[]> {
  const list = endpoint.api === 'messages' ? (await import('./anthropic.ts')).anthropicModels : compatibleModels;
  const signal = AbortSignal.timeout(patienceMs);
  const listed = await list(endpoint, signal).catch((error: unknown) => {
    const slow = new ProblemError('unreachable', { detail: 'ETIMEDOUT' });
    const { code, params } = classify(signal.aborted ? slow : error, endpoint).problem;
    throw new ProblemError(code === 'replyCut' ? 'notAnEndpoint' : code, params);
  });
  const known = await Promise.all(
    listed.map(async ({ name, ...facts }) => ({ name, ...mergeFacts(await knownFacts(name, endpoint), facts) })),
  );
  return known.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}
