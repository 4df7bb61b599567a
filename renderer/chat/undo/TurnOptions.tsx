import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useReview } from '../../state/review.ts';

/** The chat's turns, for a `Select`. */
export function TurnOptions(): ReactNode {
  const { t } = useTranslation();
  return useReview(({ turns }) => turns).map(({ turn, text }, index) => (
    <option key={turn} value={turn}>
      {index + 1}. {text.slice(0, 70) || t('undo.wordless')}
    </option>
  ));
}
