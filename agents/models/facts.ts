// What is known of a model with no request.
import { entryFor } from '../../shared/model-settings.ts';
import type { ModelFacts, ModelTuning } from '../../shared/models.ts';
import { EMBEDDED, quirksOf } from '../../shared/providers.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Place } from './endpoint.ts';
import { publishedFacts } from './prices.ts';

/** Their makers say so, wherever they are served. */
export const TEXT_ONLY = /^(.*\/)?(gpt-3\.5|gpt-oss|o1-mini|o3-mini)/i;

/** What a later one knows wins. */
export const mergeFacts = (...all: ModelFacts[]): ModelFacts =>
  Object.fromEntries(all.flatMap((facts) => Object.entries(facts)).filter(([, value]) => value !== undefined));

export const tuningFor = ({ models, prices }: Settings, name: string): ModelTuning => ({
  images: entryFor(models.images, name),
  contextTokens: entryFor(models.contextTokens, name),
  price: entryFor(prices, name),
  options: entryFor(models.options, name),
});

export async function knownFacts(model: string, { baseUrl, preset }: Place): Promise<ModelFacts> {
  if (preset === EMBEDDED) return { images: false, price: { input: 0, output: 0 } };
  const isTextOnly = TEXT_ONLY.test(model) || quirksOf(preset).textOnly?.test(model);
  return { ...(await publishedFacts(model, baseUrl)), images: isTextOnly ? false : undefined };
}

/** The context that a local server last held each model with. Asking it again could make it load the model. */
export class LoadedContexts implements AsyncDisposable {
  readonly #tokens = new Map<string, number>();

  note({ baseUrl }: Place, model: string, tokens: number): void {
    this.#tokens.set(`${baseUrl} ${model}`, tokens);
  }

  /** The size in the settings, `own`, can lessen it but not enlarge it. */
  limit({ baseUrl }: Place, model: string, own = Infinity): ModelFacts {
    const tokens = this.#tokens.get(`${baseUrl} ${model}`);
    return tokens ? { contextTokens: Math.min(tokens, own) } : {};
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#tokens.clear();
  }
}
