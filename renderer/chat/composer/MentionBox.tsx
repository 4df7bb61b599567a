import { Bot, File } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';
import { completeMention, mentionAt } from './mentions.ts';
import { useMatches } from './use-matches.ts';

interface Props extends ComponentProps<'textarea'> {
  text: string;
  onText: (text: string) => void;
  onEnter: () => void;
}

/** A text box that grows with its text and completes `@file` and `@agent`. Enter submits; Shift+Enter breaks the line. */
export function MentionBox({ text, onText, onEnter, ...rest }: Props): ReactNode {
  const { t } = useTranslation();
  const listId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  // Only typing opens the list, so moving the caret through a finished mention does not.
  const [typed, setTyped] = useState<{ text: string; caret: number }>();
  const [position, setPosition] = useState(0);
  const mention = typed?.text === text ? mentionAt(text, typed.caret) : undefined;
  const { matches, fresh } = useMatches(mention?.query);
  const active = matches[position]?.name;

  function complete(path: string): void {
    if (!mention || !typed) return;
    const next = completeMention(text, mention, typed.caret, path);
    flushSync(() => onText(next.text));
    box.current?.setSelectionRange(next.caret, next.caret);
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (active === undefined) return key === 'Enter' ? onEnter : undefined;
    if (key === 'Enter' || key === 'Tab') return () => fresh && complete(active);
    if (key === 'ArrowDown') return () => setPosition((position + 1) % matches.length);
    if (key === 'ArrowUp') return () => setPosition((position + matches.length - 1) % matches.length);
    return key === 'Escape' ? () => setTyped(undefined) : undefined;
  }

  return (
    <>
      {matches.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label={t('composer.files')}
          className="floating absolute inset-x-0 bottom-full z-10 mb-1.5 p-1"
        >
          {matches.map(({ name, description }, index) => (
            <div
              key={index}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === position}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(name);
              }}
              className="flex h-7 cursor-default items-center gap-2 rounded-md px-2 hover:bg-hover aria-selected:bg-chosen"
            >
              {description === undefined ? <File className="text-faint" /> : <Bot className="text-accent" />}
              <span className="truncate">{name}</span>
              {description && <span className="min-w-0 flex-1 truncate text-xs text-faint">{description}</span>}
            </div>
          ))}
        </div>
      )}
      <textarea
        ref={box}
        rows={1}
        value={text}
        aria-autocomplete="list"
        aria-controls={active && listId}
        aria-activedescendant={active && `${listId}-${position}`}
        onChange={({ target }) => {
          onText(target.value);
          setTyped({ text: target.value, caret: target.selectionStart });
          setPosition(0);
        }}
        onSelect={({ currentTarget }) =>
          setTyped((last) => (last?.caret === currentTarget.selectionStart ? last : undefined))
        }
        onBlur={() => setTyped(undefined)}
        onKeyDown={(event) => {
          const action = actionFor(event);
          if (!action) return;
          event.preventDefault();
          action();
        }}
        {...rest}
      />
    </>
  );
}
