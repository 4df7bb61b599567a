import type { TFunction } from 'i18next';
import { knownPrice } from '../../shared/amounts.ts';
import type { Spend } from '../../shared/run-view.ts';

export const priceOf = (spend: Spend, t: TFunction): string => knownPrice(spend) ?? t('runs.unknown');

export const share = (part: number, whole: number): string =>
  whole > 0 ? `${Math.round((100 * part) / whole)}%` : '–';
