import { Hand, MessageCircleQuestion } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { argumentsOf } from '../../shared/calls.ts';
import type { Access, Answer, ApprovalRequest, QuestionRequest } from '../../shared/requests.ts';
import type { OpenRequest, RunView } from '../../shared/run-view.ts';
import { focusComposer } from '../app/commands.ts';
import { useChat, withRun } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/Field.tsx';
import { reveal } from './reveal.ts';
import { labelOf } from './run-facts.ts';

/** More lines than this may not all fit at once. */
const FEW_LINES = 6;

/** The oldest thing that any agent waits on the user for. It never takes the focus, so typing cannot approve it. */
export function Requests(): ReactNode {
  const first = useChat(({ view }) => view.requests[0]);
  return (
    <div aria-live="polite" className="contents">
      {first && <RequestCard key={first.requestId} open={first} />}
    </div>
  );
}

function RequestCard({ open }: { open: OpenRequest }): ReactNode {
  const { t } = useTranslation();
  const count = useChat(({ view }) => view.requests.length);
  const agent = useChat(({ view }) => labelOf(view, open.agentId));
  const { request } = open;

  function answer(given: Answer): void {
    withRun((runId) => call('answer', runId, open.requestId, given));
    focusComposer();
  }

  const Icon = request.kind === 'approval' ? Hand : MessageCircleQuestion;
  const host = request.kind === 'approval' && request.access.kind === 'page' ? request.access.host : '';
  return (
    <section
      aria-label={t(`request.${request.kind}`)}
      onClickCapture={ignoreSecondClick}
      className="flex flex-col gap-2 rounded-xl border border-warn/40 bg-warn-wash p-3"
    >
      <div className="flex gap-2">
        <Icon className="mt-0.75 text-warn" />
        <h2 className="min-w-0 flex-1 font-medium wrap-anywhere">
          {t(`request.${request.kind === 'approval' ? request.access.kind : 'asks'}`, { agent, host })}
        </h2>
        {count > 1 && <span className="text-xs text-faint">{t('request.position', { count })}</span>}
      </div>
      {request.kind === 'approval' ? (
        <Approval open={open} request={request} answer={answer} />
      ) : (
        <Question request={request} answer={answer} />
      )}
    </section>
  );
}

/** The second half of a double click would land on the next request, unread. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** All of what is asked for. A change comes with the text that would be written. */
function detailsOf(access: Access, { agentId, callId }: OpenRequest, view: RunView): string {
  const item = view.agents[agentId]?.items.findLast((row) => row.kind === 'tool' && row.call.id === callId);
  const { content, old, new: replacement, url } = item?.kind === 'tool' ? argumentsOf(item.call) : {};
  const marked = (sign: string, text: unknown): string => (typeof text === 'string' ? text.replace(/^/gm, sign) : '');
  const lines = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n');
  switch (access.kind) {
    case 'command':
      return access.command;
    case 'read':
      return access.path;
    case 'write':
      return lines(access.path, marked('- ', old), marked('+ ', content ?? replacement));
    case 'page':
      return lines(marked('', url), access.detail);
    case 'desktop':
    case 'delegate':
      return '';
  }
}

interface PartProps<Kind> {
  request: Kind;
  answer: (answer: Answer) => void;
}

function Approval({ open, request, answer }: PartProps<ApprovalRequest> & { open: OpenRequest }): ReactNode {
  const { t } = useTranslation();
  const [details] = useState(() => reveal(detailsOf(request.access, open, useChat.getState().view)));
  const lineCount = details.split('\n').length;
  return (
    <>
      {details && (
        <pre
          role="group"
          aria-label={t('request.details')}
          tabIndex={0}
          className="verbatim max-h-[30vh] overflow-y-auto rounded-md border bg-canvas px-2.5 py-2 [scrollbar-color:var(--color-faint)_transparent]"
        >
          {details}
        </pre>
      )}
      <p className="text-xs text-soft">
        {t(`reason.${request.reason}`)}{' '}
        {lineCount > FEW_LINES && <b className="font-medium text-warn">{t('request.lines', { count: lineCount })}</b>}
      </p>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" onClick={() => answer({ kind: 'allow', scope: 'once' })}>
          {t('request.once')}
        </Button>
        {request.canRemember && (
          <Button onClick={() => answer({ kind: 'allow', scope: 'chat' })}>{t('request.chat')}</Button>
        )}
        <WordsForm
          label={t('request.advice')}
          action={t('request.refuse')}
          onSubmit={(advice) => answer({ kind: 'refuse', advice: advice || undefined })}
        />
      </div>
    </>
  );
}

function Question({ request, answer }: PartProps<QuestionRequest>): ReactNode {
  const { t } = useTranslation();
  const reply = (text: string): void => answer({ kind: 'reply', text });
  return (
    <>
      <div className="flex max-h-[35vh] flex-col gap-1.5 overflow-y-auto">
        <p className="text-base wrap-anywhere whitespace-pre-wrap">{request.question}</p>
        {request.options.map((option, index) => (
          <button
            key={index}
            type="button"
            onClick={() => reply(option)}
            className="rounded-md border border-edge bg-raised px-2.5 py-1 text-left wrap-anywhere hover:bg-hover"
          >
            {option}
          </button>
        ))}
      </div>
      <div className="flex gap-2">
        <WordsForm label={t('request.answer')} action={t('request.reply')} required onSubmit={reply} />
        <Button look="quiet" onClick={() => answer({ kind: 'refuse' })}>
          {t('request.skip')}
        </Button>
      </div>
    </>
  );
}

interface WordsProps {
  label: string;
  action: string;
  required?: boolean;
  onSubmit: (words: string) => void;
}

function WordsForm({ label, action, required, onSubmit }: WordsProps): ReactNode {
  const [words, setWords] = useState('');
  return (
    <form
      className="flex min-w-56 flex-1 gap-2 *:h-7"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(words.trim());
      }}
    >
      <Input aria-label={label} placeholder={label} value={words} onChange={({ target }) => setWords(target.value)} />
      <Button type="submit" disabled={required && !words.trim()}>
        {action}
      </Button>
    </form>
  );
}
