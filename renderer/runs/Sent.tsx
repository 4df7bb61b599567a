import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SentRequest } from '../../shared/records.ts';
import { prettyJson, textOfMessage } from '../../shared/step-text.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Block, Part } from './Block.tsx';

const MESSAGES_AT_FIRST = 12;

export type SentView = 'messages' | 'json';

interface Props {
  sent: SentRequest;
  view: SentView;
  onView: (view: SentView) => void;
}

export function Sent({ sent, view, onView }: Props): ReactNode {
  const { t } = useTranslation();
  const options = { messages: t('runs.sent.messages'), json: 'JSON' };
  return (
    <Part
      title={t('runs.sent.title')}
      aside={
        <>
          <Choice label={t('runs.view')} value={view} options={options} onChange={onView} />
          <CopyButton text={sent.body} />
        </>
      }
    >
      {!sent.exact && <p className="text-xs text-warn">{t('runs.sent.inexact')}</p>}
      {view === 'json' ? <Block label={t('runs.sent.body')} text={prettyJson(sent.body)} /> : <Messages sent={sent} />}
    </Part>
  );
}

/** What is new since the model last answered is open. */
function Messages({ sent: { system, tools, messages } }: { sent: SentRequest }): ReactNode {
  const { t } = useTranslation();
  const [first, setFirst] = useState(Math.max(0, messages.length - MESSAGES_AT_FIRST));
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const specs = tools.map(
    ({ name, description, parameters }) => `${name}\n${description}\n${JSON.stringify(parameters)}`,
  );
  return (
    <>
      <Block folded label={t('runs.sent.system')} text={system} />
      {tools.length > 0 && (
        <Block folded label={t('runs.sent.tools', { count: tools.length })} text={specs.join('\n\n')} />
      )}
      {first > 0 && (
        <Button look="quiet" className="text-xs" onClick={() => setFirst(0)}>
          {t('runs.sent.earlier', { count: first })}
        </Button>
      )}
      {messages.slice(first).map((message, offset) => (
        <Block
          key={first + offset}
          folded={first + offset <= lastReply}
          label={t(`runs.roles.${message.role}`)}
          text={textOfMessage(message)}
          images={message.role === 'assistant' ? undefined : message.images}
        />
      ))}
    </>
  );
}
