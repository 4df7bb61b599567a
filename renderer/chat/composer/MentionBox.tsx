import { BookOpen, Bot, File } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';
import { commandAt, completeCommand, completeMention, mentionAt } from './mentions.ts';
import { useCommands } from './use-commands.ts';
import { useMatches } from './use-matches.ts';

interface Props extends ComponentProps<'textarea'> {
  text: string;
  onText: (text: string) => void;
  onEnter: () => void;
}

/** A text box that grows with its text and completes `@file`, `@agent` and `/command`. Enter submits, unless with Shift. */
export function MentionBox({ text, onText, onEnter, ...rest }: Props): ReactNode {
  const { t } = useTranslation();
  const listId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  // Only typing opens the list, so moving the caret through a finished mention does not.
  const [typed, setTyped] = useState<{ text: string; caret: number }>();
  const [position, setPosition] = useState(0);
  const mention = typed?.text === text ? mentionAt(text, typed.caret) : undefined;
  const command = typed?.text === text ? commandAt(text, typed.caret) : undefined;
  const commands = useCommands(command);
  const mentioned = useMatches(mention?.query);
  const { matches, fresh } = command === undefined ? mentioned : { matches: commands, fresh: true };
  const Named = command === undefined ? Bot : BookOpen;
  const active = matches[position]?.name;

  function complete(path: string): void {
    if (!typed) return;
    const next = mention ? completeMention(text, mention, typed.caret, path) : completeCommand(text, typed.caret, path);
    flushSync(() => onText(next.text));
    box.current?.setSelectionRange(next.caret, next.caret);
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (shiftKey) return undefined;
    if (active === undefined) return key === 'Enter' ? onEnter : undefined;
    // A name that is typed in full needs no completing.
    if (key === 'Enter' && active === command) return onEnter;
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
          aria-label={t(command === undefined ? 'composer.files' : 'context.commands')}
          className="floating absolute inset-x-0 bottom-full z-10 mb-1.5 p-1"
        >
          {matches.map(({ name, description, hint }, index) => (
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
              {description === undefined ? <File className="text-faint" /> : <Named className="text-accent" />}
              <span className="truncate">{command === undefined ? name : `/${name}`}</span>
              {hint && <span className="max-w-1/4 truncate text-xs text-soft">{hint}</span>}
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
