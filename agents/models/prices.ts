import { isLoopback } from '../../shared/hosts.ts';
import type { Usage } from '../../shared/messages.ts';
import type { Price } from '../../shared/settings.ts';

/** In US dollars, by the user's own price or else the provider's list price; nothing when neither is known. */
export async function costOf(usage: Usage, model: string, baseUrl: string, own?: Price): Promise<number | undefined> {
  if (own) {
    const cached = usage.cacheRead * (own.cachedInput ?? own.input);
    return ((usage.input - usage.cacheRead) * own.input + cached + usage.output * own.output) / 1e6;
  }
  // A server on this machine is on no price list, and the list is large to load.
  if (isLoopback(new URL(baseUrl).hostname)) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const tokens = {
    input_tokens: usage.input,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  try {
    return calcPrice(tokens, model, { providerApiUrl: baseUrl })?.total_price;
  } catch {
    // It refuses counts that do not add up, which is no reason to lose the reply.
    return undefined;
  }
}
