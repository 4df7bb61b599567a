import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Trust } from '../../shared/engine-api.ts';
import { reveal } from '../../shared/reveal.ts';

/** What in a folder's own files applies only with trust, word for word. */
export function TrustList({ workspace, waiting }: { workspace: string; waiting: Trust['waiting'] }): ReactNode {
  const { t } = useTranslation();
  if (waiting.length === 0) return null;
  return (
    <ul
      aria-label={t('rights.waiting')}
      tabIndex={0}
      className="verbatim mt-2 max-h-32 overflow-y-auto rounded-md border bg-canvas px-2.5 py-1.5"
    >
      {waiting.map(({ file, field, value }) => (
        <li key={`${file}/${field}`}>
          <span className="text-faint">
            {reveal(file.startsWith(workspace) ? file.slice(workspace.length + 1) : file)}
          </span>
          {`  ${field}: ${reveal(value)}`}
        </li>
      ))}
    </ul>
  );
}
