import { FilePen, FilePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { VList } from 'virtua';
import type { RunView } from '../../../shared/run-view.ts';
import { useChat } from '../../state/chat.ts';
import { Hint } from '../../ui/Page.tsx';
import { labelOf } from '../run-facts.ts';
import { Diff, DiffStat } from '../transcript/Diff.tsx';
import { Fold } from '../transcript/Fold.tsx';

type Edits = RunView['changes'];

function Total({ edits }: { edits: Edits }): ReactNode {
  const sum = (field: 'added' | 'removed'): number => edits.reduce((total, { diff }) => total + diff[field], 0);
  return <DiffStat added={sum('added')} removed={sum('removed')} />;
}

/** Every write and edit of the chat, by file, in the order they were made. */
export function Changes(): ReactNode {
  const { t } = useTranslation();
  const changes = useChat(({ view }) => view.changes);
  const files = [...Map.groupBy(changes, ({ diff }) => diff.path)];
  if (files.length === 0) return <Hint>{t('panel.noChanges')}</Hint>;
  return (
    <>
      <div className="flex h-9.5 shrink-0 items-center justify-between px-4 text-soft">
        {t('panel.files', { count: files.length })}
        <Total edits={changes} />
      </div>
      <VList data={files} className="min-h-0 flex-1">
        {([path, edits]) => (
          <div key={path} className="px-3 pb-2">
            <Fold
              id={`change/${path}`}
              icon={edits[0]?.diff.created ? <FilePlus /> : <FilePen />}
              subject={path}
              facts={<Total edits={edits} />}
              openAtFirst
              boxed
            >
              {edits.map((edit, index) => (
                <Edit key={index} edit={edit} />
              ))}
            </Fold>
          </div>
        )}
      </VList>
    </>
  );
}

function Edit({ edit: { agentId, diff } }: { edit: Edits[number] }): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => labelOf(view, agentId));
  return (
    <div>
      <p className="bg-well px-2 py-0.5 text-xs text-faint">{t('panel.by', { agent })}</p>
      <Diff diff={diff} shortTo={60} />
    </div>
  );
}
