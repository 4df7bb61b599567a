import { Download, Plus } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { ROOT_AGENT } from '../../shared/events.ts';
import type { FoundMemories, MemoryEntry, MemoryQuery } from '../../shared/memory.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { useChat } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { folderName } from '../state/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Input } from '../ui/Field.tsx';
import { Bar, BarTitle, Column, Hint, Section, Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { FactDialog } from './FactDialog.tsx';
import { MemoryRow } from './MemoryRow.tsx';

const PAGE = 50;
// Each search may be a request to an embedding model.
const TYPING_MS = 150;

/** The last answer stays while the next is on its way. */
function useFound(
  workspace: string,
  { text, layer, limit }: MemoryQuery,
  revision: unknown,
): Partial<FoundMemories> & { failure?: Problem; isAll?: boolean } {
  const [found, setFound] = useState<ReturnType<typeof useFound>>({});
  useEffect(() => {
    let wanted = true;
    const find = (): void =>
      void call('findMemories', workspace, { text, layer, limit }).then(
        (answer) => wanted && setFound({ ...answer, isAll: !text && !layer }),
        (error: unknown) => wanted && setFound({ failure: problemOf(error) }),
      );
    const timer = setTimeout(find, text ? TYPING_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [workspace, text, layer, limit, revision]);
  return found;
}

export default function MemoryScreen({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState('');
  const [layer, setLayer] = useState<NonNullable<MemoryQuery['layer']> | 'all'>('all');
  const [limit, setLimit] = useState(PAGE);
  const [changes, setChanges] = useState(0);
  const [editing, setEditing] = useState<MemoryEntry | 'new'>();
  const [exported, setExported] = useState<string>();
  const lastActivity = useChat(({ runs }) => runs[0]?.updatedAt);
  const { entries, problem, failure, isAll } = useFound(
    workspace,
    { text, layer: layer === 'all' ? undefined : layer, limit },
    `${changes} ${lastActivity}`,
  );
  const changed = (): void => setChanges((count) => count + 1);
  const add = (
    <Button look="primary" className="self-start" onClick={() => setEditing('new')}>
      <Plus />
      {t('memory.add')}
    </Button>
  );
  const isEmpty = isAll && entries?.length === 0;
  return (
    <>
      <Bar>
        <BarTitle>{t('command.showMemory')}</BarTitle>
        {!isEmpty && (
          <div className="flex gap-1">
            <IconButton
              icon={Download}
              label={t('memory.export')}
              onClick={() => void call('exportMemory', workspace).then(setExported)}
            />
            {add}
          </div>
        )}
      </Bar>
      {isEmpty ? (
        <Welcome title={t('memory.first', { name: folderName(workspace) })} lead={t('memory.lead')}>
          {add}
        </Welcome>
      ) : (
        <Column>
          <div className="flex items-center gap-3">
            <Input
              type="search"
              autoFocus
              aria-label={t('memory.search')}
              placeholder={t('memory.search')}
              value={text}
              onChange={({ target }) => setText(target.value)}
              className="flex-1"
            />
            <Choice
              label={t('memory.layer')}
              value={layer}
              options={{
                all: t('memory.all'),
                facts: t('memory.facts'),
                episodes: t('memory.episodes'),
                personal: t('memory.personal'),
              }}
              onChange={setLayer}
            />
          </div>
          {exported && (
            <p role="status" className="wrap-anywhere text-faint">
              {t('memory.exported', { path: exported })}
            </p>
          )}
          {failure && <ProblemNote problem={failure} />}
          {problem && <ProblemNote tone="warn" title={t('memory.byWordsAlone')} problem={problem} />}
          {isAll && <WorkingMemory />}
          {entries?.length === 0 && <Hint>{t('memory.none')}</Hint>}
          <ul className="card divide-y empty:hidden">
            {entries?.map((entry) => (
              <MemoryRow
                key={entry.id}
                workspace={workspace}
                entry={entry}
                onEdit={() => setEditing(entry)}
                onChanged={changed}
              />
            ))}
          </ul>
          {entries?.length === limit && (
            <Button className="self-center" onClick={() => setLimit(Math.min(limit * 2, 10_000))}>
              {t('memory.more')}
            </Button>
          )}
        </Column>
      )}
      {editing && (
        <FactDialog
          workspace={workspace}
          entry={editing === 'new' ? undefined : editing}
          onSaved={changed}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

/** The plan and the verified facts, which last as long as their run. */
function WorkingMemory(): ReactNode {
  const { t } = useTranslation();
  const { facts, agents } = useChat((chat) => chat.view);
  const plan = agents[ROOT_AGENT]?.todos.map(({ text, status }) => `${status === 'done' ? '☑' : '☐'} ${text}`) ?? [];
  return (
    plan.length + facts.length > 0 && (
      <Section title={t('memory.working')}>
        <p className="px-4 py-2.5 wrap-anywhere whitespace-pre-wrap text-soft">{[...plan, ...facts].join('\n')}</p>
      </Section>
    )
  );
}
