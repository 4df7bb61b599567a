import type { Document } from '../document.ts';
import { isRecord } from '../syntax/parsed.ts';

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

export interface ModelTraits {
  /** Absent unless a configuration says. */
  takesImages?: boolean;
  options: Record<string, unknown>;
}

/** What OpenCode's configurations say of a model, given as `provider/id`. */
export function modelTraits(configurations: Document[], model: string): ModelTraits {
  const [providerId = '', ...id] = model.split('/');
  const traits: ModelTraits = { options: {} };
  for (const { data } of configurations) {
    const provider = at(data, 'provider', providerId);
    const entry = at(provider, 'models', id.join('/'));
    const input = at(entry, 'modalities', 'input');
    // An entry under a provider that OpenCode knows may only set options, and says nothing of what the model takes.
    const isCustom = entry !== undefined && (at(provider, 'npm') ?? at(provider, 'options', 'baseURL')) !== undefined;
    if (Array.isArray(input)) traits.takesImages = input.includes('image');
    else if (isCustom) traits.takesImages ??= false;
    Object.assign(traits.options, isRecord(at(entry, 'options')) && at(entry, 'options'));
  }
  return traits;
}
