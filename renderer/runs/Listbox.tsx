import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';

const ROW_HEIGHT = 30;
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** The row that a key leads to, if it is one that moves. */
export function movedBy<Item>(key: string, items: Item[], at: number): Item | undefined {
  const move = MOVES[key];
  return move === undefined ? undefined : items[Math.max(0, Math.min(items.length - 1, at + move))];
}

interface Props<Item> {
  label: string;
  items: Item[];
  at: number;
  onMove: (item: Item) => void;
  /** By Enter or a click. */
  onChoose: (item: Item) => void;
  onNearEnd?: () => void;
  autoFocus?: boolean;
  children: (item: Item) => ReactNode;
}

/** Rows of one line, of which one is current. Only those in view are mounted. */
export function Listbox<Item extends { id: string }>(props: Props<Item>): ReactNode {
  const { label, items, at, onMove, onChoose, onNearEnd, autoFocus, children } = props;
  const id = useId();
  const list = useRef<VirtualizerHandle>(null);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Scrolling makes it measure again and again, which a list that opens at its top can do without.
    if (at > 0 || list.current?.scrollOffset) list.current?.scrollToIndex(at, { align: 'nearest' });
  }, [at]);
  useEffect(() => {
    if (autoFocus) box.current?.focus();
  }, [autoFocus]);

  function onKeyDown(event: KeyboardEvent): void {
    const item = event.key === 'Enter' ? items[at] : movedBy(event.key, items, at);
    if (!item) return;
    event.preventDefault();
    (event.key === 'Enter' ? onChoose : onMove)(item);
  }

  function onScroll(offset: number): void {
    if (list.current && offset + 2 * list.current.viewportSize > list.current.scrollSize) onNearEnd?.();
  }

  return (
    <div
      ref={box}
      role="listbox"
      aria-label={label}
      aria-activedescendant={`${id}-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="group min-h-0 flex-1 overflow-y-scroll outline-none [overflow-anchor:none]"
    >
      <Virtualizer
        ref={list}
        data={items}
        itemSize={ROW_HEIGHT}
        bufferSize={3 * ROW_HEIGHT}
        keepMounted={[at]}
        onScroll={onScroll}
      >
        {(item, index) => (
          <div
            key={item.id}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onClick={() => onChoose(item)}
            className={clsx(
              'flex h-7.5 cursor-default items-center gap-2 px-4 -outline-offset-1 outline-accent select-none',
              index === at ? 'bg-chosen group-focus-visible:outline' : 'hover:bg-hover',
            )}
          >
            {children(item)}
          </div>
        )}
      </Virtualizer>
    </div>
  );
}

/** Names a listbox's columns. The extra padding stands for its scroll bar. */
export function Columns({ children }: { children: ReactNode }): ReactNode {
  return (
    <div aria-hidden className="flex h-7 shrink-0 items-center gap-2 border-b pr-6.5 pl-4 text-xs text-faint">
      {children}
    </div>
  );
}

/** A column of figures. */
export function Cell({ className, children }: { className: string; children?: ReactNode }): ReactNode {
  return (
    <span className={clsx('shrink-0 truncate text-right text-xs text-faint tabular-nums', className)}>{children}</span>
  );
}
