import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { stepsFrom } from '../../../shared/teams/graph.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import type { UndoFile } from '../../../shared/undo.ts';
import { UndoFiles } from '../../chat/undo/UndoFiles.tsx';
import { call } from '../../state/main-process.ts';
import { undo } from '../../state/review.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { chosenAutonomy } from './Controls.tsx';

interface Props {
  runId: string;
  team: TeamView;
  from: string;
  onClose: () => void;
}

/** Takes back what a step and those after it did to the ticked files, and runs them again. */
export function RerunDialog({ runId, team, from, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const target = { kind: 'steps', teamId: team.id, from } as const;
  const { loaded, problem } = useLoaded([runId, target], () => call('previewUndo', runId, target));
  const [chosen, setChosen] = useState<UndoFile[]>();
  const { files = [], problem: incomplete } = loaded?.value ?? {};
  const ticked = chosen ?? files.filter(({ state }) => state === 'ready');
  const trouble = problem ?? incomplete;

  async function rerun(): Promise<void> {
    if (ticked.length > 0) await undo(runId, target, ticked);
    await call('continueTeam', runId, { teamId: team.id, from }, { autonomy: chosenAutonomy() });
  }

  return (
    <FormDialog
      title={t('undo.stepsTitle')}
      action={t(ticked.length > 0 ? 'undo.stepsAction' : 'teams.run.runAgain')}
      ready={Boolean(loaded ?? problem)}
      act={rerun}
      onClose={onClose}
      aside={ticked.length > 0 && t(ticked.every(({ state }) => state === 'ready') ? 'undo.keeps' : 'undo.overwrites')}
    >
      <p className="line-clamp-3 text-soft">
        {t('teams.run.again', { steps: [...stepsFrom(team.team.steps, [from])].join(', ') })}{' '}
        {files.length === 0 && !problem && t(loaded ? 'undo.noFiles' : 'undo.loading')}
      </p>
      {files.length > 0 && (
        <div className="flex max-h-[45vh] flex-col gap-3">
          <UndoFiles runId={runId} target={target} files={files} ticked={ticked} onTick={setChosen} />
        </div>
      )}
      {trouble && <ProblemNote problem={trouble} tone="warn" />}
    </FormDialog>
  );
}
