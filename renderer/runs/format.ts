import type { TFunction } from 'i18next';
import type { Spend } from '../../shared/run-view.ts';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

export const compact = (count: number): string => COMPACT.format(count);

/** A single call often costs less than a cent. */
export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;

export function priceOf({ cost, unpriced }: Spend, t: TFunction): string {
  if (!unpriced) return dollars(cost);
  return cost > 0 ? `≥ ${dollars(cost)}` : t('runs.unknown');
}

export const share = (part: number, whole: number): string =>
  whole > 0 ? `${Math.round((100 * part) / whole)}%` : '–';
