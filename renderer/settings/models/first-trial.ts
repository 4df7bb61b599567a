import { splitModel } from '../../../shared/model-settings.ts';
import type { ModelStatus, ModelTrial } from '../../../shared/models.ts';
import { isPreset, presetAt } from '../../../shared/providers.ts';

/** What the form starts with: the main model's provider, and the model too if it cannot be used as it is. */
export function firstTrial(status: ModelStatus | undefined): ModelTrial {
  const { baseUrl = '', model: name = '', problem } = status ?? {};
  const { model, provider } = splitModel(name, {});
  // A model with no provider in its name stays at the default endpoint.
  const preset = isPreset(provider) ? provider : name === '' ? presetAt(baseUrl) : undefined;
  return { provider: preset, baseUrl, model: problem ? model : '' };
}
