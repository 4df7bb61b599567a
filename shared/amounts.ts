// Dollars and token counts, as the window and the CLI show them.
import type { Spend } from './run-view.ts';

// Made at first use, since making one takes milliseconds.
let compactFormat: Intl.NumberFormat | undefined;

export const compact = (count: number): string =>
  (compactFormat ??= new Intl.NumberFormat('en', { notation: 'compact' })).format(count);

export const roughDollars = (cost: number): string => (cost > 0 && cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`);

/** A single call often costs less than a cent. */
export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;

/** Nothing when no call's price is known. */
export function knownPrice({ cost, unpriced }: Pick<Spend, 'cost' | 'unpriced'>): string | undefined {
  if (!unpriced) return dollars(cost);
  return cost > 0 ? `≥ ${dollars(cost)}` : undefined;
}
