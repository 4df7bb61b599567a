import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../../shared/problems.ts';
import type { UndoFile, UndoTarget } from '../../../shared/undo.ts';
import { call } from '../../state/main-process.ts';
import { offerUndo, undo } from '../../state/review.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Choice } from '../../ui/Choice.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Select } from '../../ui/Field.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { TurnOptions } from './TurnOptions.tsx';
import { UndoFiles } from './UndoFiles.tsx';

interface Props {
  runId: string;
  target: UndoTarget;
}

const close = (): void => offerUndo(undefined);

/** Shows what an undo, a revert or a redo would do, and does it. */
export function UndoDialog({ runId, target }: Props): ReactNode {
  const { t } = useTranslation();
  const title = t(`undo.${target.kind}Title`);
  return (
    <Dialog label={title} onClose={close} className="flex max-h-[78vh] w-170 flex-col gap-3 p-5">
      <h2 className="text-base font-semibold">{title}</h2>
      {target.kind === 'turn' && (
        <div className="flex gap-2">
          <Select
            aria-label={t('undo.turn')}
            className="flex-1"
            value={target.turn}
            onChange={(event) => offerUndo({ ...target, turn: Number(event.target.value) })}
          >
            <TurnOptions />
          </Select>
          <Choice
            label={t('undo.what')}
            value={target.what}
            options={{ files: t('undo.files'), conversation: t('undo.conversation'), both: t('undo.both') }}
            onChange={(what) => offerUndo({ ...target, what })}
          />
        </div>
      )}
      {/* Ticks belong to one preview. */}
      <Preview key={JSON.stringify(target)} runId={runId} target={target} />
    </Dialog>
  );
}

function Preview({ runId, target }: Props): ReactNode {
  const { t } = useTranslation();
  const { loaded, problem } = useLoaded([runId, target], () => call('previewUndo', runId, target));
  const [chosen, setChosen] = useState<UndoFile[]>();
  const [attempt, setAttempt] = useState<'running' | Problem>();
  const { files = [], turns = [], problem: incomplete } = loaded?.value ?? {};
  const ticked = chosen ?? files.filter(({ state }) => state === 'ready');
  const failure = problem ?? (attempt === 'running' ? undefined : attempt);

  function confirm(): void {
    setAttempt('running');
    undo(runId, target, ticked).catch((error: unknown) => setAttempt(problemOf(error)));
  }

  return (
    <>
      {files.length > 0 && <UndoFiles runId={runId} target={target} files={files} ticked={ticked} onTick={setChosen} />}
      <p role="status" className="text-soft empty:hidden">
        {files.length === 0 && !problem && `${t(loaded ? 'undo.noFiles' : 'undo.loading')} `}
        {turns.length > 0 && t(target.kind === 'redo' ? 'undo.returns' : 'undo.drops', { count: turns.length })}
      </p>
      {incomplete && <ProblemNote problem={incomplete} tone="warn" />}
      {failure && <ProblemNote problem={failure} />}
      <div className="mt-1 flex items-center gap-2">
        <p className="flex-1 text-xs text-faint">
          {target.kind !== 'redo' &&
            t(ticked.every(({ state }) => state === 'ready') ? 'undo.keeps' : 'undo.overwrites')}
        </p>
        <Button onClick={close}>{t('common.cancel')}</Button>
        <Button look="primary" disabled={attempt === 'running' || ticked.length + turns.length === 0} onClick={confirm}>
          {t(`undo.${target.kind}Action`)}
        </Button>
      </div>
    </>
  );
}
