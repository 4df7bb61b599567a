import { ProblemError } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';
import { prompt } from '../prompts.ts';
import type { Endpoint } from './endpoint.ts';
import { Provider } from './provider.ts';

// Long enough for a local server to load its model, short enough to sit through.
const PATIENCE_SECONDS = 60;

/** Makes one small request, with a tool in it, since a model that refuses tools is of no use here. */
export async function tryModel(endpoint: Endpoint, settings: Settings, model: string): Promise<void> {
  if (!model) throw new ProblemError('noModel');
  const limits = { ...settings.limits, retries: 0, thinkingSeconds: PATIENCE_SECONDS };
  const tool = { name: 'list', description: prompt('tools/list'), parameters: { type: 'object', properties: {} } };
  await new Provider(endpoint, { ...settings, limits }).call(
    {
      model,
      system: 'This is a connection test.',
      tools: [tool],
      messages: [{ role: 'user', text: 'Say OK.' }],
      imageUrl: String,
    },
    { signal: new AbortController().signal, delta: () => {}, retrying: () => {} },
  );
}
