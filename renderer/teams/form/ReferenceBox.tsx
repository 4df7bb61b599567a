import { clsx } from 'clsx';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';

const MOST_OFFERED = 8;

export interface BoxProps extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange'> {
  text: string;
  onText: (text: string) => void;
  /** What may follow `{{`. */
  references?: string[];
  /** References stand with no braces, as in a condition. */
  bare?: boolean;
  /** Enter breaks the line. */
  lines?: boolean;
}

/** A text box that grows with its text and completes references. */
export function ReferenceBox({ text, onText, references = [], bare, lines, className, ...rest }: BoxProps): ReactNode {
  const { t } = useTranslation();
  const listId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  // Only typing opens the list, so moving the caret through a finished reference does not.
  const [caret, setCaret] = useState<number>();
  const [position, setPosition] = useState(0);
  const before = text.slice(0, caret ?? 0);
  const braced = /\{\{\s*([^\s{}]*)$/.exec(before)?.[1];
  const begun = braced ?? (bare ? /^(?:not )?([^\s{}]+)$/.exec(before)?.[1] : undefined);
  const offered = begun === undefined ? [] : references.filter((each) => each.includes(begun)).slice(0, MOST_OFFERED);
  const active = offered[position];

  function complete(reference: string): void {
    const head = before.slice(0, before.length - (begun?.length ?? 0)) + reference + (braced === undefined ? '' : '}}');
    flushSync(() => {
      onText(head + text.slice(before.length).replace(/^[\w.-]*\s*\}\}/, ''));
      setCaret(undefined);
    });
    box.current?.setSelectionRange(head.length, head.length);
  }

  function actionFor({ key }: KeyboardEvent): (() => void) | undefined {
    if (active === undefined) return key === 'Enter' && !lines ? () => undefined : undefined;
    if (key === 'Enter' || key === 'Tab') return () => complete(active);
    if (key === 'ArrowDown') return () => setPosition((position + 1) % offered.length);
    if (key === 'ArrowUp') return () => setPosition((position + offered.length - 1) % offered.length);
    return key === 'Escape' ? () => setCaret(undefined) : undefined;
  }

  return (
    <div className="relative flex min-w-0 flex-1">
      <textarea
        ref={box}
        rows={1}
        value={text}
        spellCheck={false}
        aria-autocomplete={references.length > 0 ? 'list' : undefined}
        aria-controls={active && listId}
        aria-activedescendant={active && `${listId}-${position}`}
        className={clsx(
          'field-sizing-content max-h-72 min-h-8 w-full resize-none select-text rounded-md border border-edge bg-raised px-2.5 py-1.25 wrap-anywhere -outline-offset-1',
          className,
        )}
        onChange={({ target }) => {
          onText(target.value);
          setCaret(target.selectionStart);
          setPosition(0);
        }}
        onSelect={({ currentTarget }) => setCaret((last) => (last === currentTarget.selectionStart ? last : undefined))}
        onBlur={() => setCaret(undefined)}
        onKeyDown={(event) => {
          const action = actionFor(event);
          if (!action) return;
          event.preventDefault();
          event.stopPropagation();
          action();
        }}
        {...rest}
      />
      {active && (
        <div
          ref={(list) => {
            list?.scrollIntoView({ block: 'nearest' });
          }}
          id={listId}
          role="listbox"
          aria-label={t('teams.form.references')}
          className="floating absolute top-full right-0 z-10 mt-1 w-max max-w-62 min-w-full p-1"
        >
          {offered.map((reference, index) => (
            <div
              key={reference}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === position}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(reference);
              }}
              className="cursor-default truncate rounded-md px-2 py-1 font-mono text-xs hover:bg-hover aria-selected:bg-chosen"
            >
              {reference}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
