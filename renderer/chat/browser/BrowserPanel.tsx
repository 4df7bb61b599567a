import { clsx } from 'clsx';
import { ArrowLeft, Hand, MousePointerClick, RotateCw } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { useShallow } from 'zustand/react/shallow';
import { ROOT_AGENT } from '../../../shared/events.ts';
import { labelOf } from '../../../shared/run-view.ts';
import { shortcutOf } from '../../app/commands.ts';
import { useChat } from '../../state/chat.ts';
import {
  browsingAgents,
  holdPage,
  sendToPage,
  shownAgentOf,
  showPage,
  useWatched,
  watchPage,
} from '../../state/pages.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Select } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Page.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { Activity } from '../AgentTree.tsx';
import { reveal } from '../../../shared/reveal.ts';
import { openCallOf, statusOf } from '../run-facts.ts';
import { Transcript } from '../transcript/Transcript.tsx';
import { LiveScreen } from './LiveScreen.tsx';
import { PageDialog } from './PageDialog.tsx';

export function BrowserPanel(): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const agentId = useChat(shownAgentOf);
  if (!runId || !agentId) return <Hint>{t('browser.empty')}</Hint>;
  return (
    <>
      <Owner agentId={agentId} />
      <AgentPage key={`${runId}/${agentId}`} runId={runId} agentId={agentId} />
      {/* The root agent's own is in the chat. */}
      {agentId !== ROOT_AGENT && (
        <div className="flex min-h-0 flex-1 flex-col overflow-hidden border-t">
          <Transcript key={`${runId}/${agentId}`} agentId={agentId} />
        </div>
      )}
    </>
  );
}

function Owner({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation();
  const view = useChat((chat) => chat.view);
  const agentIds = useChat(useShallow((chat) => browsingAgents(chat.view)));
  const isOpen = useWatched(({ page }) => page !== undefined);
  const [agent, held] = [view.agents[agentId], view.held.includes(agentId)];
  const status = statusOf(view, agentId);
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 pr-3 pl-4">
      <StatusIcon status={status} />
      {agentIds.length > 1 ? (
        <Select aria-label={t('browser.whose')} value={agentId} onChange={({ target }) => showPage(target.value)}>
          {agentIds.map((id) => (
            <option key={id} value={id}>
              {labelOf(view, id)}
            </option>
          ))}
        </Select>
      ) : (
        <h2 className="max-w-2/5 shrink-0 truncate font-semibold">{labelOf(view, agentId)}</h2>
      )}
      <span className="min-w-0 flex-1 truncate text-faint">{agent && <Activity agent={agent} status={status} />}</span>
      {(isOpen || held) && (
        <Button
          look={held ? 'primary' : 'plain'}
          title={shortcutOf('holdPage')}
          onClick={() => holdPage(agentId, !held)}
        >
          {t(held ? 'browser.handBack' : 'browser.takeOver')}
        </Button>
      )}
    </div>
  );
}

function AgentPage({ runId, agentId }: { runId: string; agentId: string }): ReactNode {
  const { t } = useTranslation();
  useEffect(() => watchPage(runId, agentId), [runId, agentId]);
  const known = useWatched((watched) => watched.known);
  const page = useWatched((watched) => watched.page);
  const held = useChat(({ view }) => view.held.includes(agentId));
  const agent = useChat(({ view }) => view.agents[agentId]);
  const still = useChat(({ view }) => view.captures.findLast((capture) => capture.agentId === agentId));
  const openCall = agent?.status === 'working' ? openCallOf(agent) : undefined;
  const escalated = openCall?.escalation !== undefined;
  if (!known) return null;
  const url = page?.url ?? still?.url;
  if (url === undefined) return <Hint>{t(openCall ? 'browser.starting' : 'browser.closed')}</Hint>;
  return (
    <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-3 pb-3">
      <div className={clsx('card shrink-0', held ? 'border-warn' : escalated && 'border-accent')}>
        <div className="flex h-8 items-center border-b px-0.5 text-xs text-faint">
          {held && (
            <>
              <IconButton
                icon={ArrowLeft}
                label={t('browser.back')}
                onClick={() => void sendToPage(agentId, { kind: 'back' })}
              />
              <IconButton
                icon={RotateCw}
                label={t('browser.reload')}
                onClick={() => void sendToPage(agentId, { kind: 'reload' })}
              />
            </>
          )}
          <span title={url} className="min-w-0 flex-1 truncate px-2 font-mono text-soft">
            {reveal(url)}
          </span>
          <span className="flex shrink-0 items-center gap-1.5 pr-2">
            {page && <span className="size-1.5 rounded-full bg-good" />}
            {t(page ? 'browser.live' : 'browser.still')}
          </span>
        </div>
        {page ? (
          <LiveScreen agentId={agentId} held={held} />
        ) : (
          <img src={`/images/${still?.image.id}`} alt={t('browser.picture')} />
        )}
      </div>
      {page?.dialog && <PageDialog key={page.dialog.message} agentId={agentId} {...page.dialog} />}
      <div
        role="status"
        className="flex flex-col gap-2 text-xs empty:absolute *:flex *:gap-2 *:rounded-lg *:px-2 *:py-1.5"
      >
        {escalated && (
          <p className="bg-accent-wash text-accent">
            <MousePointerClick className="mt-0.5" />
            {t('browser.escalated')}
          </p>
        )}
        {held && (
          <p className="bg-warn-wash text-warn">
            <Hand className="mt-0.5" />
            {t('browser.heldLead', { keys: shortcutOf('holdPage') })}
          </p>
        )}
        {!page && <p className="text-faint">{t('browser.stillLead')}</p>}
      </div>
    </div>
  );
}
