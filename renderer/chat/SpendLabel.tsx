import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Spend } from '../../shared/run-view.ts';

const dollars = (cost: number): string => (cost > 0 && cost < 0.01 ? '<$0.01' : `$${cost.toFixed(2)}`);

let compact: Intl.NumberFormat | undefined;
const inBrief = (count: number): string =>
  (compact ??= new Intl.NumberFormat('en', { notation: 'compact' })).format(count);

export function SpendLabel({ spend }: { spend: Spend }): ReactNode {
  const { t, i18n } = useTranslation();
  const total = spend.input + spend.output;
  if (total === 0) return null;
  const exact = (count: number): string => count.toLocaleString(i18n.language);
  const tokens = inBrief(total);
  let price = dollars(spend.cost);
  if (spend.unpriced) price = spend.cost >= 0.01 ? t('spend.atLeast', { cost: price }) : t('spend.unknown');
  return (
    <span
      title={t('spend.detail', {
        input: exact(spend.input),
        cached: exact(spend.cacheRead),
        output: exact(spend.output),
      })}
      className="truncate px-2 text-xs text-faint tabular-nums"
    >
      {t('spend.tokens', { tokens })} · {price}
    </span>
  );
}
