import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { argumentsOf } from '../../../shared/calls.ts';
import { type Access, type Answer, type ApprovalRequest, subjectOf } from '../../../shared/requests.ts';
import type { OpenRequest, RunView } from '../../../shared/run-view.ts';
import { useChat } from '../../state/chat.ts';
import { Button } from '../../ui/Button.tsx';
import { reveal } from '../../../shared/reveal.ts';
import { RefusalForm } from './WordsForm.tsx';

/** More lines than this may not all fit at once. */
const FEW_LINES = 6;

/** All of what is asked for, with the text that would be written, or the address or command that needs it. */
function detailsOf(access: Access, { agentId, callId }: OpenRequest, view: RunView): string {
  if (access.kind === 'fetch') return access.url;
  const item = view.agents[agentId]?.items.findLast((row) => row.kind === 'tool' && row.call.id === callId);
  const { content, old, new: replacement, url, command } = item?.kind === 'tool' ? argumentsOf(item.call) : {};
  const marked = (sign: string, text: unknown): string => (typeof text === 'string' ? text.replace(/^/gm, sign) : '');
  const context =
    access.kind === 'write'
      ? [marked('- ', old), marked('+ ', content ?? replacement)]
      : [marked('', url), access.kind === 'command' ? '' : marked('$ ', command)];
  return [access.kind === 'port' ? `localhost:${access.port}` : subjectOf(access), ...context]
    .filter(Boolean)
    .join('\n');
}

interface Props {
  open: OpenRequest;
  request: ApprovalRequest;
  answer: (answer: Answer) => void;
}

export function Approval({ open, request, answer }: Props): ReactNode {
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
      <p className="text-xs wrap-anywhere text-soft">
        {t(`reason.${request.reason}`, { detail: reveal(request.detail ?? '') })}{' '}
        {lineCount > FEW_LINES && <b className="font-medium text-warn">{t('request.lines', { count: lineCount })}</b>}
      </p>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" onClick={() => answer({ kind: 'allow', scope: 'once' })}>
          {t('request.once')}
        </Button>
        {request.canRemember && (
          <Button title={t('request.alwaysHint')} onClick={() => answer({ kind: 'allow', scope: 'always' })}>
            {t('request.always')}
          </Button>
        )}
        <RefusalForm answer={answer} />
      </div>
    </>
  );
}
