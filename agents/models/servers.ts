// What a server on the user's machine says of a model as it is loaded, which may be far less than the model allows.
import type { ModelFacts } from '../../shared/models.ts';
import type { PresetId } from '../../shared/providers.ts';
import { rootOf } from './address.ts';
import { clientOf } from './client.ts';
import type { Endpoint } from './endpoint.ts';
import { compatibleModels } from './listing.ts';

interface Server {
  endpoint: Endpoint;
  signal: AbortSignal;
  /** With a `body` it is a POST. */
  ask: <Answer>(route: string, body?: object) => Promise<Answer>;
}

type Inquiry = (server: Server, model: string) => Promise<ModelFacts>;

const ollama: Inquiry = async ({ ask }, model) => {
  async function loadedContext(): Promise<number | undefined> {
    const { models } = await ask<{ models: { name: string; context_length?: number }[] }>('/api/ps');
    return models.find(({ name }) => name === model || name === `${model}:latest`)?.context_length;
  }
  const { capabilities } = await ask<{ capabilities?: string[] }>('/api/show', { model });
  // A request with no prompt only loads the model, which the first real one would have to do anyway.
  const contextTokens =
    (await loadedContext()) ?? (await ask('/api/generate', { model, stream: false }).then(loadedContext));
  return { contextTokens, images: capabilities?.includes('vision'), tools: capabilities?.includes('tools') };
};

interface StudioModel {
  key: string;
  loaded_instances: { id: string; config: { context_length?: number } }[];
  capabilities?: { vision?: boolean };
}

const lmstudio: Inquiry = async ({ ask }, model) => {
  const { models } = await ask<{ models: StudioModel[] }>('/api/v1/models');
  const entry = models.find((each) => each.key === model || each.loaded_instances.some(({ id }) => id === model));
  const instance = entry?.loaded_instances.find(({ id }) => id === model) ?? entry?.loaded_instances[0];
  return { contextTokens: instance?.config.context_length, images: entry?.capabilities?.vision };
};

interface LlamaProps {
  default_generation_settings?: { n_ctx?: number };
  modalities?: { vision?: boolean };
  chat_template_caps?: { supports_tools?: boolean };
}

const llamacpp: Inquiry = async ({ ask }, model) => {
  const props = await ask<LlamaProps>(`/props?model=${encodeURIComponent(model)}`);
  return {
    contextTokens: props.default_generation_settings?.n_ctx || undefined,
    images: props.modalities?.vision,
    tools: props.chat_template_caps?.supports_tools,
  };
};

const vllm: Inquiry = async ({ endpoint, signal }, model) => ({
  contextTokens: (await compatibleModels(endpoint, signal)).find(({ name }) => name === model)?.contextTokens,
});

const embedded: Inquiry = async ({ endpoint, signal }, model) => ({
  contextTokens: (await endpoint.runner?.describe(model, signal))?.contextTokens,
});

const INQUIRIES: Partial<Record<PresetId, Inquiry>> = { ollama, lmstudio, llamacpp, vllm, embedded };

/** Nothing where something else turns out to be at that port. The request that follows tells of any real fault. */
export async function liveFacts(
  endpoint: Endpoint,
  model: string,
  signal: AbortSignal,
): Promise<ModelFacts | undefined> {
  const inquire = endpoint.preset && INQUIRIES[endpoint.preset];
  const ask = <Answer>(route: string, body?: object): Promise<Answer> =>
    clientOf(endpoint)[body ? 'post' : 'get']<Answer>(rootOf(endpoint.baseUrl) + route, { body, signal });
  return inquire?.({ endpoint, signal, ask }, model).catch(() => undefined);
}
