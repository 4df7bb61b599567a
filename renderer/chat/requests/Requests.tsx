import { ChevronLeft, ChevronRight, Gauge, Hand, MessageCircleQuestion, Sparkles } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Answer } from '../../../shared/requests.ts';
import { labelOf, type OpenRequest } from '../../../shared/run-view.ts';
import { focusOn, place } from '../../app/focus.ts';
import { answerRequest, useChat } from '../../state/chat.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Approval } from './Approval.tsx';
import { Creation } from './Creation.tsx';
import { Question } from './Question.tsx';

const ICONS = { approval: Hand, question: MessageCircleQuestion, limit: Gauge, creation: Sparkles };

/** All that any agent waits on the user for, oldest first. It never takes the focus, so typing cannot approve it. */
export function Requests(): ReactNode {
  const { t } = useTranslation();
  const requests = useChat(({ view }) => view.requests);
  const [chosen, setChosen] = useState<string>();
  const index = Math.max(
    0,
    requests.findIndex(({ requestId }) => requestId === chosen),
  );
  const open = requests[index];
  const step = (by: number): void => setChosen(requests.at((index + by) % requests.length)?.requestId);
  return (
    <div aria-live="polite" className="contents">
      {open && (
        <RequestCard open={open}>
          {requests.length > 1 && (
            <div className="-my-1 -mr-1 flex items-center text-xs text-faint tabular-nums">
              <IconButton icon={ChevronLeft} label={t('request.previous')} onClick={() => step(-1)} />
              {t('request.position', { position: index + 1, count: requests.length })}
              <IconButton icon={ChevronRight} label={t('request.next')} onClick={() => step(1)} />
            </div>
          )}
        </RequestCard>
      )}
    </div>
  );
}

function RequestCard({ open, children }: { open: OpenRequest; children: ReactNode }): ReactNode {
  const { t } = useTranslation();
  // “default wants to run a command” reads as a mistake.
  const agent = useChat(({ view }) => labelOf(view, open.agentId).replace(/^default$/, 'Cadre'));
  const working = useChat(({ view }) => view.working);
  const { request, requestId } = open;
  const Icon = ICONS[request.kind];

  function title(): string {
    if (request.kind === 'limit') return t(`limit.${request.limit}`, { amount: request.amount });
    if (request.kind === 'creation') return t(request.team ? 'wants.newTeam' : 'wants.newAgent', { agent });
    if (request.kind === 'approval' && request.reason === 'unsandboxed') return t('wants.unsandboxed', { agent });
    return t(`wants.${request.kind === 'approval' ? request.access.kind : 'answer'}`, { agent });
  }

  function answer(given: Answer): void {
    answerRequest(requestId, given);
    focusOn('composer');
  }

  return (
    <section
      {...place('request')}
      tabIndex={-1}
      aria-label={t(`request.${request.kind}`)}
      className="flex flex-col gap-2 rounded-xl border border-warn/40 bg-warn-wash p-3"
    >
      <div className="flex gap-2">
        <Icon className="mt-0.75 text-warn" />
        <h2 className="min-w-0 flex-1 font-medium wrap-anywhere">{title()}</h2>
        {children}
      </div>
      <div key={requestId} onClickCapture={ignoreSecondClick} className="flex flex-col gap-2">
        {request.kind === 'approval' && <Approval open={open} request={request} answer={answer} />}
        {request.kind === 'question' && <Question request={request} answer={answer} />}
        {request.kind === 'creation' && <Creation request={request} answer={answer} />}
        {request.kind === 'limit' && (
          <div className="flex flex-wrap items-center gap-2">
            <p className="flex-1 text-xs text-soft">{t('limit.lead')}</p>
            <Button look="primary" onClick={() => answer({ kind: 'allow', scope: 'once' })}>
              {t('limit.more')}
            </Button>
            <Button onClick={() => answer({ kind: 'refuse' })}>{t('limit.stop')}</Button>
          </div>
        )}
      </div>
      {!working && <p className="text-xs text-soft">{t('request.survived')}</p>}
    </section>
  );
}

/** The second half of a double click would land on the next request, unread. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}
