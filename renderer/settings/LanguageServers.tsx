import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerStatus } from '../../shared/language-servers.ts';
import { call } from '../state/main-process.ts';
import { useDismissal } from '../state/use-dismissal.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Section } from '../ui/Page.tsx';
import { Warning } from '../ui/ProblemNote.tsx';

const useServers = (workspace: string): ServerStatus[] | undefined =>
  useLoaded(workspace, () => call('languageServers', workspace)).loaded?.value;

function Detail({ server: { state, detail } }: { server: ServerStatus }): ReactNode {
  return (
    <div className="flex items-center gap-1">
      <code className="verbatim min-w-0 text-soft">{detail}</code>
      {state === 'missing' && <CopyButton text={detail} />}
    </div>
  );
}

export function LanguageServers({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const servers = useServers(workspace);
  return (
    servers && (
      <Section title={t('lsp.title')}>
        {servers.length === 0 && <p className="px-4 py-2.5 text-faint">{t('lsp.none')}</p>}
        {servers.map((server) => (
          <div key={server.name} className="px-4 py-2.5">
            <div className="flex justify-between gap-3">
              <span className="font-medium">{server.language}</span>
              <span
                className={clsx(
                  'text-xs',
                  ['missing', 'needsTrust', 'failed'].includes(server.state) ? 'text-warn' : 'text-faint',
                )}
              >
                {t(`lsp.${server.state}`)}
              </span>
            </div>
            <Detail server={server} />
          </div>
        ))}
      </Section>
    )
  );
}

/** Says once which server this folder's project lacks. */
export function MissingServerHint({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const missing = useServers(workspace)?.find(({ state, isProject }) => state === 'missing' && isProject);
  const [seen, dismiss] = useDismissal(`lsp/${missing?.name}`, missing?.name);
  if (!missing || seen) return null;
  const { name, language } = missing;
  return (
    <Warning
      banner
      tone="warn"
      title={t('lsp.wouldHelp', { name, language })}
      body={<Detail server={missing} />}
      onDismiss={dismiss}
    />
  );
}
