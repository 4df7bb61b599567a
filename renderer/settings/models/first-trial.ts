import type { ModelStatus, ModelTrial } from '../../../shared/models.ts';
import { EMBEDDED, presetAt, PRESETS } from '../../../shared/providers.ts';

/** What the form starts with: the main model's provider, and the model too if it cannot be used as it is. */
export function firstTrial(status: ModelStatus | undefined): ModelTrial {
  const { baseUrl = '', model: name = '', provider, problem } = status ?? {};
  if (provider === EMBEDDED) return { provider: 'openai', baseUrl: PRESETS.openai.urls[0], model: '' };
  const model = provider ? name.slice(0, name.lastIndexOf('@')) : name;
  // A model with no provider in its name stays at the default endpoint.
  return { provider: name === '' ? presetAt(baseUrl) : provider, baseUrl, model: problem ? model : '' };
}
