import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { StatusIcon } from '../../ui/StatusIcon.tsx';

const UNNOTICED_MS = 600;

/** A new chat appears only once a local server has loaded its model, and its message has left the box by then. */
export function StillSending(): ReactNode {
  const { t } = useTranslation();
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), UNNOTICED_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isSlow) return null;
  return (
    <p role="status" className="flex items-center gap-2 px-3 text-xs text-faint">
      <StatusIcon status="working" />
      {t('composer.stillSending')}
    </p>
  );
}
