import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Section } from '../ui/Page.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';
import { Logins } from './Logins.tsx';

const DOWNLOAD_PAGE = 'https://www.google.com/chrome/';

/** The browser that agents use, or the way to get one, and the logins saved for it. */
export function BrowserSettings(): ReactNode {
  const { t } = useTranslation();
  const [looks, setLooks] = useState(0);
  // Broken settings have their own banner, and until they are mended nobody knows which browser is meant.
  const areSettingsBroken = useApp((app) => app.preferences.problem !== undefined);
  const status = useLoaded(`browser ${areSettingsBroken}`, () => call('browserStatus'), looks).loaded?.value;
  if (!status || areSettingsBroken) return null;
  const remedies = (
    <>
      <Button onClick={() => setLooks(looks + 1)}>{t('install.again')}</Button>
      <Button onClick={() => window.open(DOWNLOAD_PAGE, '_blank', 'noreferrer')}>{t('install.download')}</Button>
    </>
  );
  return (
    <Section title={t('install.title')}>
      <div className="px-4 py-3">
        {'path' in status ? (
          <p className="wrap-anywhere text-soft">{t('install.found', { path: status.path })}</p>
        ) : status.install ? (
          <Warning tone="warn" title={t('install.missing')} body={<Command command={status.install} />}>
            {remedies}
          </Warning>
        ) : (
          <ProblemNote tone="warn" problem={status.problem}>
            {remedies}
          </ProblemNote>
        )}
      </div>
      <Logins />
    </Section>
  );
}

/** It needs the user's own password, so they run it themselves. */
function Command({ command }: { command: string }): ReactNode {
  const { t } = useTranslation();
  return (
    <>
      <p>{t('install.run')}</p>
      <div className="mt-1 flex items-center gap-2">
        <code className="verbatim">{command}</code>
        <CopyButton text={command} />
      </div>
    </>
  );
}
