import { BookMarked } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Fold } from './Fold.tsx';

/** What memory gave a run at its start, as the model was sent it. */
export function Recalled({ id, lines }: { id: string; lines: string[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <Fold
      id={`${id}/recalled`}
      icon={<BookMarked />}
      label={t('memory.recalled')}
      subject={t('memory.recalledCount', { count: lines.length })}
      prose
    >
      {lines.map((line) => (
        <p key={line} className="px-3 py-1.5 wrap-anywhere text-soft">
          {line}
        </p>
      ))}
    </Fold>
  );
}
