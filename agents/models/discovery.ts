import type { FoundProvider } from '../../shared/models.ts';
import { PRESET_IDS, type PresetId, PRESETS } from '../../shared/providers.ts';
import { environmentUrl, tidyUrl, usualUrl } from './address.ts';
import { listModels } from './listing.ts';

const PATIENCE_MS = 1500;

async function find(env: NodeJS.ProcessEnv, provider: PresetId): Promise<FoundProvider | undefined> {
  const { keyVariables } = PRESETS[provider];
  const named = environmentUrl(env, provider);
  const keyVariable = keyVariables?.find((name) => env[name]?.trim());
  // That variable is how people point at any compatible server.
  if (provider === 'openai' && named) return { baseUrl: named, keyVariable };
  const baseUrl = named ?? usualUrl(env, provider);
  if (keyVariables) return keyVariable ? { provider, baseUrl, keyVariable } : undefined;
  if (!named && env['CADRE_FIND_SERVERS'] === '0') return undefined;
  // These ports are also those of every other development server, so only a list of models counts.
  const models = await listModels({ baseUrl: tidyUrl(baseUrl), api: 'chat', owns: [] }, PATIENCE_MS);
  return models.length > 0 ? { provider, baseUrl } : undefined;
}

export async function findProviders(env: NodeJS.ProcessEnv): Promise<FoundProvider[]> {
  const found = await Promise.all(PRESET_IDS.map((id) => find(env, id).catch(() => undefined)));
  return found.filter((each) => each !== undefined);
}
