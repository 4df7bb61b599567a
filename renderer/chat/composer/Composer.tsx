import { clsx } from 'clsx';
import { ArrowUp, X } from 'lucide-react';
import type { ClipboardEvent, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Draft } from '../../../shared/engine-api.ts';
import { type Place, place } from '../../app/focus.ts';
import { attachImages, removeImage, setDraftText, submitDraft, useDraft } from '../../state/drafts.ts';
import { IconButton } from '../../ui/Button.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { MentionBox } from './MentionBox.tsx';
import { StillSending } from './StillSending.tsx';

interface Props {
  draftKey: string;
  label: string;
  placeholder: string;
  deliver: (draft: Draft) => Promise<void>;
  /** The name by which a single line is given the focus. */
  at?: Place;
  /** A line between the text and the controls. */
  extra?: ReactNode;
  /** Controls under the text, which make it the chat's own composer. With none, the box is a single line. */
  children?: ReactNode;
}

/** Where a message for an agent is written: text, `@file` and images. */
export function Composer({ draftKey, label, placeholder, deliver, at, extra, children }: Props): ReactNode {
  const { t } = useTranslation();
  const { text, images, problem, sending } = useDraft(draftKey);
  const submit = (): void => void submitDraft(draftKey, deliver);

  function paste(event: ClipboardEvent): void {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    attachImages(draftKey, [...files]);
  }

  return (
    <div className="flex flex-col gap-2">
      {problem && <ProblemNote problem={problem} />}
      {sending && children !== undefined && <StillSending />}
      <div className="relative flex flex-wrap items-end rounded-xl border border-edge bg-raised shadow-xs has-[textarea:focus]:border-accent/70">
        {images.length > 0 && (
          <ul className="flex w-full gap-2 overflow-x-auto px-3 pt-3">
            {images.map((image, index) => (
              <li key={image.previewUrl} className="flex shrink-0 items-start rounded-lg border bg-well">
                <img
                  src={image.previewUrl}
                  alt={t('common.image', { number: index + 1 })}
                  className="size-14 rounded-l-lg object-cover"
                />
                <IconButton
                  icon={X}
                  label={t('composer.removeImage', { number: index + 1 })}
                  onClick={() => removeImage(draftKey, image)}
                />
              </li>
            ))}
          </ul>
        )}
        <MentionBox
          {...(children === undefined ? at && place(at) : { ...place('composer'), autoFocus: true })}
          aria-label={label}
          placeholder={placeholder}
          text={text}
          onText={(next) => setDraftText(draftKey, next)}
          onEnter={submit}
          onPaste={paste}
          className={clsx(
            'field-sizing-content max-h-[25vh] min-w-0 resize-none px-3 outline-none',
            children ? 'w-full pt-2.5 pb-1 text-base' : 'flex-1 py-2.5',
          )}
        />
        {extra}
        <div className={clsx('flex items-center gap-1 p-1.5', children && 'w-full')}>
          {children}
          <IconButton
            icon={ArrowUp}
            look="primary"
            label={t('composer.send')}
            disabled={!text.trim() && images.length === 0}
            onClick={submit}
          />
        </div>
      </div>
    </div>
  );
}
