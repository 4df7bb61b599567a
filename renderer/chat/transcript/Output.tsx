import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';

/** Text from a tool. `fromEnd` starts at, and follows, the last line. */
export function Output({ text, fromEnd }: { text: string; fromEnd?: boolean }): ReactNode {
  if (!text.trim()) return null;
  return (
    <div
      tabIndex={0}
      className={clsx('flex max-h-60 overflow-y-auto bg-well', fromEnd ? 'flex-col-reverse' : 'flex-col')}
    >
      <pre className="verbatim px-3 py-2 text-soft">{text.trimEnd()}</pre>
    </div>
  );
}

export function ExitCode({ code }: { code: number | null }): ReactNode {
  const { t } = useTranslation();
  return (
    <span className={code === 0 ? 'text-good' : 'text-bad'}>
      {code === null ? t('failure.failed') : t('result.exit', { code })}
    </span>
  );
}
