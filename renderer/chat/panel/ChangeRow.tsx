import { FileMinus, FilePen, FilePlus, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { labelOf } from '../../../shared/run-view.ts';
import type { ChangedFile, ChangeScope } from '../../../shared/undo.ts';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { offerUndo, useReview } from '../../state/review.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Path } from '../../ui/Path.tsx';
import { reveal } from '../../../shared/reveal.ts';
import { DiffStat } from '../transcript/Diff.tsx';
import { Fold } from '../transcript/Fold.tsx';
import { LoadedDiff } from '../undo/LoadedDiff.tsx';

export const CHANGE_ICONS = { created: FilePlus, modified: FilePen, deleted: FileMinus };

interface Props {
  runId: string;
  scope: ChangeScope;
  file: ChangedFile;
  openAtFirst: boolean;
}

export function ChangeRow({ runId, scope, file, openAtFirst }: Props): ReactNode {
  const { t } = useTranslation();
  const { path, kind, agentIds, doubtful, held, undone } = file;
  const working = useChat(({ view }) => view.working);
  const agents = useChat(({ view }) => agentIds.map((id) => labelOf(view, id)).join(', '));
  const revision = useReview((review) => review.revision);
  const Icon = CHANGE_ICONS[kind];
  return (
    <div className="px-3 pb-2">
      <Fold
        id={`change/${scope.agentId}/${path}`}
        icon={<Icon role="img" aria-label={t(`changes.${kind}`)} />}
        subject={<Path path={reveal(path)} />}
        facts={undone ? t('changes.undone') : <DiffStat {...file} />}
        after={
          held &&
          !undone && (
            <IconButton
              icon={Undo2}
              label={t('changes.revert', { path })}
              disabled={working}
              className="mx-0.5 *:size-3.5"
              onClick={() => offerUndo({ kind: 'file', path, turn: scope.turn })}
            />
          )
        }
        openAtFirst={openAtFirst && !undone}
        boxed
      >
        <p className="flex justify-between gap-2 bg-well px-2 py-0.5 text-xs text-faint empty:hidden">
          {agents && !scope.agentId && t('panel.by', { agent: agents })}
          {doubtful && <span className="text-warn">{t('changes.doubtful')}</span>}
        </p>
        {held ? (
          <LoadedDiff
            subject={[runId, path, scope]}
            load={() => call('readChange', runId, path, scope)}
            revision={revision}
          />
        ) : (
          <p className="px-3 py-1.5 text-xs text-warn">{t('undo.unheld')}</p>
        )}
      </Fold>
    </div>
  );
}
