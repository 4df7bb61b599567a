import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { compact, roughDollars } from '../../shared/amounts.ts';
import type { Spend } from '../../shared/run-view.ts';

export function SpendLabel({ spend }: { spend: Spend }): ReactNode {
  const { t, i18n } = useTranslation();
  const total = spend.input + spend.output;
  if (total === 0) return null;
  const exact = (count: number): string => count.toLocaleString(i18n.language);
  const tokens = compact(total);
  let price = roughDollars(spend.cost);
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
