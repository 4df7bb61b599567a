import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import { Virtualizer } from 'virtua';
import type { UndoFile, UndoTarget } from '../../../shared/undo.ts';
import { call } from '../../state/main-process.ts';
import { Path } from '../../ui/Path.tsx';
import { reveal } from '../../../shared/reveal.ts';
import { Fold } from '../transcript/Fold.tsx';
import { LoadedDiff } from './LoadedDiff.tsx';

interface Props {
  runId: string;
  target: UndoTarget;
  files: UndoFile[];
  ticked: UndoFile[];
  onTick: (ticked: UndoFile[]) => void;
}

/** The files of a preview. Those that need a decision come first, and each opens to what would happen to it. */
export function UndoFiles({ runId, target, files, ticked, onTick }: Props): ReactNode {
  const { t } = useTranslation();
  const listId = useId();
  const chosen = new Set(ticked);
  const { ready = [], others = [] } = Object.groupBy(files, ({ state }) => (state === 'ready' ? 'ready' : 'others'));
  const allReady = ready.length > 0 && ready.every((file) => chosen.has(file));
  return (
    <>
      {ready.length > 1 && (
        <label className="-mb-1 flex items-center gap-2 pl-2.75 text-xs text-faint">
          {/* Never a conflict or a doubtful file, which are each the user's to judge. */}
          <input
            type="checkbox"
            checked={allReady}
            onChange={() => onTick(allReady ? [] : [...new Set([...ticked, ...ready])])}
          />
          {t('undo.ticked', { ticked: ticked.length, total: files.length })}
        </label>
      )}
      <div className="-mb-1.5 min-h-10 overflow-y-auto">
        <Virtualizer data={[...others, ...ready]}>
          {(file) => {
            const { path, action, state } = file;
            return (
              <div key={path} className="pb-1.5">
                <Fold
                  id={`undo/${listId}/${path}`}
                  before={
                    <input
                      type="checkbox"
                      aria-label={path}
                      className="ml-2.5"
                      disabled={state === 'unheld' || state === 'blocked'}
                      checked={chosen.has(file)}
                      onChange={() =>
                        onTick(chosen.has(file) ? ticked.filter((other) => other !== file) : [...ticked, file])
                      }
                    />
                  }
                  subject={<Path path={reveal(path)} />}
                  facts={t(`undo.${action}`)}
                  openAtFirst={files.length === 1 || state === 'conflict'}
                  boxed
                >
                  <LoadedDiff subject={path} load={() => call('previewUndoFile', runId, target, path)} />
                </Fold>
                {state !== 'ready' && (
                  <p className={clsx('px-2.75 pt-1 pb-0.5 text-xs', state === 'conflict' ? 'text-bad' : 'text-warn')}>
                    {t(`undo.${state}`)}
                  </p>
                )}
              </div>
            );
          }}
        </Virtualizer>
      </div>
    </>
  );
}
