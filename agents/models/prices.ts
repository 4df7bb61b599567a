import { isLoopback } from '../../shared/hosts.ts';
import type { Usage } from '../../shared/messages.ts';
import type { Price } from '../../shared/model-settings.ts';
import type { ModelFacts } from '../../shared/models.ts';

type Listing = ReturnType<typeof import('@pydantic/genai-prices').calcPrice>;

async function lookUp(tokens: Record<string, number>, model: string, baseUrl: string): Promise<Listing> {
  // A server on this machine is on no price list, and the list is large to load.
  if (isLoopback(new URL(baseUrl).hostname)) return null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  try {
    return calcPrice(tokens, model, { providerApiUrl: baseUrl });
  } catch {
    // It refuses counts that do not add up, which is no reason to lose the reply.
    return null;
  }
}

/** In US dollars, by the user's own price or else the provider's list price; nothing when neither is known. */
export async function costOf(usage: Usage, model: string, baseUrl: string, own?: Price): Promise<number | undefined> {
  const { input, cacheRead, cacheWrite, output } = usage;
  if (own) {
    const cached = cacheRead * (own.cachedInput ?? own.input) + cacheWrite * (own.cacheWrite ?? own.input);
    return ((input - cacheRead - cacheWrite) * own.input + cached + output * own.output) / 1e6;
  }
  const tokens = {
    input_tokens: input,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    output_tokens: output,
  };
  return (await lookUp(tokens, model, baseUrl))?.total_price;
}

/** What the price list says of a model at that provider. Where the price has tiers, the lowest. */
export async function publishedFacts(model: string, baseUrl: string): Promise<ModelFacts> {
  const listing = await lookUp({ input_tokens: 1000, output_tokens: 1000 }, model, baseUrl);
  if (!listing) return {};
  const perMillion = (perThousand: number): number => Number((perThousand * 1000).toPrecision(6));
  return {
    contextTokens: listing.model.context_window,
    price: { input: perMillion(listing.input_price), output: perMillion(listing.output_price) },
  };
}
