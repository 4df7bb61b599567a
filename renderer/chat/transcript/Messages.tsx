import { clsx } from 'clsx';
import { Brain, Clock, CornerDownRight, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { UserMessage } from '../../../shared/messages.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { Markdown } from '../markdown/Markdown.tsx';
import { Fold } from './Fold.tsx';
import { Images } from './Images.tsx';

const PLAIN_TEXT = 'max-h-96 overflow-y-auto wrap-anywhere whitespace-pre-wrap';

interface BubbleProps {
  message: UserMessage;
  queued?: boolean;
  /** Actions, shown beside it on hover or focus. */
  children?: ReactNode;
}

export function UserBubble({ message, queued, children }: BubbleProps): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="group flex flex-col items-end gap-1 py-2.5 pl-10">
      <div
        className={clsx(
          'relative flex max-w-full flex-col gap-2 rounded-xl px-3.5 py-2',
          queued ? 'border border-dashed border-edge text-soft' : 'bg-accent-wash',
        )}
      >
        {message.text && <p className={clsx(PLAIN_TEXT, 'text-base')}>{message.text}</p>}
        <Images images={message.images} />
        <div className="absolute top-1.25 right-full mr-1 opacity-0 group-hover:opacity-100 focus-within:opacity-100">
          {children}
        </div>
      </div>
      {queued && (
        <p className="flex items-center gap-1 text-xs text-faint">
          <Clock className="size-3" />
          {t('transcript.queued')}
        </p>
      )}
    </div>
  );
}

/** A message that no person wrote: a parent's assignment, or a note from Cadre to the model. */
export function Note({
  id,
  sender,
  message,
}: {
  id: string;
  sender: 'parent' | 'cadre';
  message: UserMessage;
}): ReactNode {
  const { t } = useTranslation();
  return (
    <Fold
      id={id}
      icon={sender === 'parent' ? <CornerDownRight /> : <Info />}
      label={t(`transcript.${sender}`)}
      subject={message.text.slice(0, 200)}
      prose
    >
      <div className="flex flex-col gap-2 px-3 py-2">
        <p className={clsx(PLAIN_TEXT, 'text-soft')}>{message.text}</p>
        <Images images={message.images} />
      </div>
    </Fold>
  );
}

interface ReplyProps {
  id: string;
  text: string;
  reasoning?: string;
  streaming?: boolean;
  copied?: string;
}

export function Reply({ id, text, reasoning, streaming, copied }: ReplyProps): ReactNode {
  const { t } = useTranslation();
  const thinking = streaming && !text;
  const lines = reasoning?.trim().split('\n') ?? [];
  return (
    <>
      {reasoning && (
        <Fold
          id={id}
          icon={thinking ? <StatusIcon status="working" /> : <Brain />}
          label={t('transcript.reasoning')}
          subject={lines.at(thinking ? -1 : 0)?.slice(0, 200)}
          prose
        >
          <p className="px-3 py-2 wrap-anywhere whitespace-pre-wrap text-soft">{reasoning.trim()}</p>
        </Fold>
      )}
      {text && (
        <div className="group relative px-2.25 py-2">
          <Markdown text={text} streaming={streaming} />
          <div className="absolute right-0 -bottom-1 rounded-md bg-canvas opacity-0 group-hover:opacity-100 focus-within:opacity-100">
            {copied && <CopyButton text={copied} />}
          </div>
        </div>
      )}
    </>
  );
}
