import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { type Grant, subjectOf } from '../../shared/requests.ts';
import { place } from '../app/focus.ts';
import { reveal } from '../../shared/reveal.ts';
import { refreshRights, revokeGrant, setTrust, useRights } from '../state/rights.ts';
import { folderName } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Section, Tag } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { TrustList } from './TrustList.tsx';

/** The sandbox, the open folder's trust, and what is always allowed in it. */
export function Permissions({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const { sandbox, trust, grants } = useRights();
  useEffect(() => void refreshRights(), []);
  const standing = trust?.trusted ? 'trusted' : 'untrusted';
  return (
    <div {...place('permissions')} tabIndex={-1} className="outline-none">
      <Section title={t('rights.title', { folder: folderName(workspace) })}>
        <div className="px-4 py-3">
          {sandbox ? (
            <ProblemNote tone="warn" title={t('rights.noSandbox')} problem={sandbox} />
          ) : (
            trust && <Heading title={t('rights.sandbox')} lead={t('rights.sandboxOn')} />
          )}
        </div>
        {trust && (
          <div className="px-4 py-3">
            <div className="flex items-center gap-4">
              <Heading title={t(`rights.${standing}`)} lead={t(`rights.${standing}Lead`)} />
              {trust.unseen.length > 0 && (
                <Button onClick={() => void setTrust(workspace, true)}>{t('rights.trustServers')}</Button>
              )}
              <Button onClick={() => void setTrust(workspace, !trust.trusted)}>
                {t(trust.trusted ? 'rights.distrust' : 'rights.trust')}
              </Button>
            </div>
            <TrustList workspace={workspace} waiting={trust.waiting} />
          </div>
        )}
        <div className="px-4 py-3">
          <Heading title={t('rights.grants')} lead={grants.length === 0 ? t('rights.noGrants') : undefined} />
          <ul aria-label={t('rights.grants')}>
            {grants.map((grant) => (
              <GrantRow key={grant.id} grant={grant} onRevoke={() => void revokeGrant(workspace, grant.id)} />
            ))}
          </ul>
        </div>
      </Section>
    </div>
  );
}

function Heading({ title, lead }: { title: string; lead?: string }): ReactNode {
  return (
    <div className="flex-1">
      <h3 className="font-medium">{title}</h3>
      <p className="text-xs text-faint">{lead}</p>
    </div>
  );
}

function GrantRow({ grant: { access }, onRevoke }: { grant: Grant; onRevoke: () => void }): ReactNode {
  const { t } = useTranslation();
  const subject = reveal(subjectOf(access));
  return (
    <li className="mt-1.5 flex items-baseline gap-2">
      <Tag>{t(`access.${access.kind === 'page' ? access.level : access.kind}`)}</Tag>
      <span className="verbatim min-w-0 flex-1">{subject}</span>
      {access.kind === 'command' && access.unsandboxed && (
        <span className="text-xs text-warn">{t('rights.unconfined')}</span>
      )}
      <Button aria-label={t('rights.revokeOne', { subject })} onClick={onRevoke}>
        {t('rights.revoke')}
      </Button>
    </li>
  );
}
