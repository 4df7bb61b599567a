import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { TrustList } from '../settings/TrustList.tsx';
import { useChat } from '../state/chat.ts';
import { refreshRights, setTrust, useRights } from '../state/rights.ts';
import { useDismissal } from '../state/use-dismissal.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';

/** What changes how agents may work here. Once dismissed, each is still to be found in Settings. */
export function RightsBanners({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const { sandbox, trust } = useRights();
  const working = useChat(({ view }) => view.working);
  // A turn may have added a server.
  useEffect(() => (working ? () => void refreshRights() : undefined), [working]);
  const waiting = (trust?.trusted ? trust.unseen : trust?.waiting) ?? [];
  const [sandboxSeen, dismissSandbox] = useDismissal('sandbox', sandbox?.code);
  const [trustSeen, dismissTrust] = useDismissal(`trust/${workspace}`, waiting);
  return (
    <>
      {sandbox && !sandboxSeen && (
        <ProblemNote banner tone="warn" title={t('rights.noSandbox')} problem={sandbox} onDismiss={dismissSandbox} />
      )}
      {waiting.length > 0 && !trustSeen && (
        <Warning
          banner
          tone="warn"
          title={t('rights.asks')}
          onDismiss={dismissTrust}
          body={
            <>
              <p className="text-xs text-soft">{t(trust?.trusted ? 'rights.unseenLead' : 'rights.asksLead')}</p>
              <TrustList workspace={workspace} waiting={waiting} />
            </>
          }
        >
          <Button onClick={() => void setTrust(workspace, true)}>
            {t(trust?.trusted ? 'rights.trustServers' : 'rights.trust')}
          </Button>
        </Warning>
      )}
    </>
  );
}
