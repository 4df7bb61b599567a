import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type FoundRun, RUN_STATUSES } from '../../shared/records.ts';
import { runCommand } from '../app/commands.ts';
import { call } from '../state/main-process.ts';
import { folderName } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/Field.tsx';
import { Hint, Tag, Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Filter, ScopeFilters } from './Filters.tsx';
import { priceOf } from './format.ts';
import { compact } from '../../shared/amounts.ts';
import { Cell, Columns, Listbox, movedBy } from './Listbox.tsx';
import { narrowRuns, openRun, useRecord, useRuns } from './state.ts';

const PAGE = 100;

const moveTo = ({ id }: FoundRun): void => useRuns.setState({ currentId: id });

export function RunList(): ReactNode {
  const { t, i18n } = useTranslation();
  const { query, currentId } = useRuns();
  const limit = useRuns((runs) => runs.limit) ?? PAGE;
  const [isReturn] = useState(currentId !== undefined);
  const {
    value: found,
    problem,
    isStale,
  } = useRecord(
    [query, limit],
    () => call('searchRuns', { ...query, limit }),
    ({ pending }) => pending > 0,
  );
  const times = useMemo(
    () => new Intl.DateTimeFormat(i18n.language, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' }),
    [i18n.language],
  );
  const runs = found?.runs ?? [];
  const at = Math.max(
    0,
    runs.findIndex(({ id }) => id === currentId),
  );

  /** Enter may come before the results for what was typed. */
  async function openCurrent(): Promise<void> {
    const run = isStale ? (await call('searchRuns', { ...query, limit: 1 })).runs[0] : runs[at];
    if (run) openRun(run.id);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = event.key.startsWith('Arrow') ? movedBy(event.key, runs, at) : undefined;
    if (next) moveTo(next);
    else if (event.key === 'Enter') void openCurrent();
    else return;
    event.preventDefault();
  }

  if (found?.workspaces.length === 0) {
    return (
      <Welcome title={t('runs.emptyTitle')} lead={t('runs.emptyLead')}>
        <Button look="primary" className="self-start" onClick={() => runCommand('newChat')}>
          {t('command.newChat')}
        </Button>
      </Welcome>
    );
  }
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <search aria-busy={isStale} className="flex gap-2 px-4 pt-3 pb-1">
        <Input
          type="search"
          autoFocus={!isReturn}
          aria-label={t('runs.search')}
          placeholder={t('runs.searchHint')}
          value={query.text ?? ''}
          onChange={({ target }) => narrowRuns({ text: target.value })}
          onKeyDown={onKeyDown}
        />
        <ScopeFilters workspaces={found?.workspaces ?? []} />
        <Filter
          label={t('runs.status')}
          any={t('runs.anyStatus')}
          value={query.status}
          values={RUN_STATUSES}
          nameOf={(name) => t(`status.${name}`)}
          onChange={(status) => narrowRuns({ status })}
        />
      </search>
      <div className="relative">
        <p role="status" className="absolute top-1.25 left-4 text-xs text-faint">
          {found && t('runs.count', { count: found.total })}
          {found && found.pending > 0 && ` · ${t('runs.pending', { count: found.pending })}`}
        </p>
        <Columns>
          <span className="flex-1" />
          <span className="w-28">{t('runs.folder')}</span>
          <Cell className="w-14">{t('runs.tokens')}</Cell>
          <Cell className="w-20">{t('runs.cost')}</Cell>
          <Cell className="w-40">{t('runs.updated')}</Cell>
        </Columns>
      </div>
      {problem && <ProblemNote problem={problem} banner />}
      {found?.total === 0 && <Hint>{t('runs.noMatch')}</Hint>}
      {runs.length > 0 && (
        <Listbox
          label={t('command.showRuns')}
          items={runs}
          at={at}
          autoFocus={isReturn && currentId !== undefined}
          onMove={moveTo}
          onChoose={({ id }) => openRun(id)}
          onNearEnd={() => runs.length === limit && useRuns.setState({ limit: limit * 2 })}
        >
          {({ title, status, kind, workspace, spend, updatedAt }) => (
            <>
              <StatusIcon status={status} />
              <span className="truncate">{title || t('chats.untitled')}</span>
              {kind !== 'chat' && <Tag>{t(`runs.kinds.${kind}`)}</Tag>}
              <span title={workspace} className="ml-auto w-28 shrink-0 truncate text-xs text-faint">
                {folderName(workspace)}
              </span>
              <Cell className="w-14">{compact(spend.input + spend.output)}</Cell>
              <Cell className="w-20">{priceOf(spend, t)}</Cell>
              <Cell className="w-40">{times.format(updatedAt)}</Cell>
            </>
          )}
        </Listbox>
      )}
    </div>
  );
}
