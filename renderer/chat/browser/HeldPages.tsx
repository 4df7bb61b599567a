import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { labelOf } from '../../../shared/run-view.ts';
import { useChat } from '../../state/chat.ts';
import { holdPage, showPage, useWatched } from '../../state/pages.ts';
import { Button } from '../../ui/Button.tsx';

/** A page that is held and out of sight would keep its agent waiting for no reason that the person can see. */
export function HeldPages(): ReactNode {
  const { t } = useTranslation();
  const held = useChat(({ view }) => view.held);
  const shown = useWatched(({ agentId }) => agentId);
  return held
    .filter((agentId) => agentId !== shown)
    .map((agentId) => (
      <div key={agentId} className="flex h-9.5 items-center gap-2 rounded-lg bg-warn-wash pr-1.5 pl-2.5 text-warn">
        <Hand />
        <span className="flex-1 truncate">
          {t('browser.held', { agent: labelOf(useChat.getState().view, agentId) })}
        </span>
        <Button look="quiet" onClick={() => showPage(agentId)}>
          {t('browser.show')}
        </Button>
        <Button onClick={() => holdPage(agentId, false)}>{t('browser.handBack')}</Button>
      </div>
    ));
}
