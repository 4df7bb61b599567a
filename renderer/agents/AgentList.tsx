import { clsx } from 'clsx';
import type { TFunction } from 'i18next';
import { CircleAlert, Plus, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { AgentOrigin } from '../../shared/agent.ts';
import { focusOn } from '../app/focus.ts';
import { selectAgent } from '../state/agents.ts';
import { isDirty, useDocuments } from '../state/documents.ts';
import { IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/Field.tsx';
import { Bar, BarTitle, Hint } from '../ui/Page.tsx';
import { type AgentRow, TOOL_MAKERS } from './rows.ts';

const ROW_HEIGHT = 50;

export const originOf = ({ source, format }: AgentOrigin, t: TFunction): string =>
  format && format !== 'cadre' ? TOOL_MAKERS[format] : t(`agents.${source}`);

const open = ({ file, name, imported }: AgentRow): void => selectAgent({ file, name: imported ? name : undefined });

/** In a narrow window it gives way to the open agent. */
export function AgentList({ rows, current }: { rows: AgentRow[]; current?: AgentRow }): ReactNode {
  const { t } = useTranslation();
  const id = useId();
  const list = useRef<VirtualizerHandle>(null);
  const [search, setSearch] = useState('');
  const [cursor, setCursor] = useState(0);
  const found = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    const isNamed = ({ name }: AgentRow): number => Number(name.toLowerCase().includes(search.trim().toLowerCase()));
    const matching = rows.filter((row) => {
      const text = `${row.name} ${row.description ?? ''} ${originOf(row, t)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    return matching.sort((one, other) => isNamed(other) - isNamed(one));
  }, [rows, search, t]);
  const at = Math.min(cursor, found.length - 1);

  function moveTo(index: number): void {
    const next = Math.max(0, Math.min(index, found.length - 1));
    setCursor(next);
    list.current?.scrollToIndex(next, { align: 'nearest' });
  }

  function handleKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step) moveTo(at + step);
    else if (event.key === 'Enter' && found[at]) open(found[at]);
    else return;
    event.preventDefault();
  }

  const keys = { onKeyDown: handleKey, 'aria-activedescendant': at < 0 ? undefined : `${id}-${at}` };
  return (
    <nav
      aria-label={t('command.showAgents')}
      className={clsx('group flex w-60 shrink-0 flex-col border-r bg-side 2xl:w-72', current && 'max-[1149px]:hidden')}
    >
      <Bar>
        <BarTitle>{t('command.showAgents')}</BarTitle>
        <IconButton
          icon={Plus}
          label={t('agents.new')}
          onClick={() => {
            selectAgent(undefined);
            focusOn('agentWords');
          }}
        />
      </Bar>
      <div className="p-2">
        <Input
          {...keys}
          type="search"
          aria-label={t('agents.search')}
          aria-controls={id}
          placeholder={t('agents.search')}
          value={search}
          onChange={({ target }) => {
            setSearch(target.value);
            moveTo(0);
          }}
        />
      </div>
      {found.length === 0 && <Hint>{t('agents.noMatch')}</Hint>}
      <div
        {...keys}
        id={id}
        role="listbox"
        tabIndex={0}
        aria-label={t('command.showAgents')}
        className="min-h-0 flex-1 overflow-y-auto px-2 pb-2 outline-none"
      >
        <Virtualizer ref={list} data={found} itemSize={ROW_HEIGHT} keepMounted={at < 0 ? [] : [at]}>
          {(row, index) => (
            <div
              key={`${row.file}/${row.imported ? row.name : ''}`}
              id={`${id}-${index}`}
              role="option"
              aria-selected={row === current}
              aria-posinset={index + 1}
              aria-setsize={found.length}
              onClick={() => {
                setCursor(index);
                open(row);
              }}
              style={{ height: ROW_HEIGHT }}
              className={clsx(
                'flex cursor-default flex-col justify-center rounded-md px-2 -outline-offset-1 outline-accent hover:bg-hover aria-selected:bg-chosen',
                index === at && 'group-has-[:is(input,[role=listbox]):focus-visible]:outline',
              )}
            >
              <Entry row={row} />
            </div>
          )}
        </Virtualizer>
      </div>
    </nav>
  );
}

function Entry({ row }: { row: AgentRow }): ReactNode {
  const { t } = useTranslation();
  const dirty = useDocuments((documents) => isDirty(documents[row.file]));
  const { name, definition, off, replaced, broken } = row;
  const isNew = row.needsFile && !definition;
  const overrides = definition?.overrides && t('agents.overrides', { origin: originOf(definition.overrides, t) });
  const state = (off && t('agents.off')) ?? (replaced ? t('agents.replaced') : overrides);
  return (
    <>
      <div className="flex items-center gap-1.5">
        <span className={clsx('truncate font-medium', (off ?? replaced) && 'text-faint')}>
          {name || t('agents.unnamed')}
        </span>
        {dirty && (
          <span role="img" aria-label={t('agents.unsaved')} className="size-1.5 shrink-0 rounded-full bg-accent" />
        )}
        {broken && <CircleAlert role="img" aria-label={t('agents.broken')} className="text-bad" />}
        {Boolean(definition?.warnings.length) && (
          <TriangleAlert role="img" aria-label={t('agents.hasWarnings')} className="text-warn" />
        )}
        <span className="ml-auto shrink-0 text-xs text-faint">{!isNew && originOf(row, t)}</span>
      </div>
      <p className="truncate text-xs text-faint">
        {state && <span className="mr-1.5 font-medium text-soft">{state}</span>}
        {isNew ? t('agents.notSaved') : broken ? t('agents.broken') : row.description}
      </p>
    </>
  );
}
