import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Autonomy } from '../../../shared/settings.ts';
import type { TeamEstimate } from '../../../shared/teams/api.ts';
import { usesTask } from '../../../shared/teams/references.ts';
import type { Team } from '../../../shared/teams/schema.ts';
import { useApp } from '../../state/app.ts';
import { isDirty, saveDocument, useDocument } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useRights } from '../../state/rights.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Choice } from '../../ui/Choice.tsx';
import { givenInputs, type InputValues, missingInputs, TeamInputs } from '../../ui/TeamInputs.tsx';
import { ReferenceBox } from '../form/ReferenceBox.tsx';
import { Row } from '../form/Row.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { goTo } from '../place.ts';
import { roughDollars } from '../../../shared/amounts.ts';

interface Props {
  workspace: string;
  file: string;
  team: Team;
  onClose: () => void;
}

export function StartDialog({ workspace, file, team, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState('');
  const [values, setValues] = useState<InputValues>({});
  const [autonomy, setAutonomy] = useState(useApp.getState().preferences.autonomy);
  const needsTask = usesTask(team);
  const unsaved = isDirty(useDocument(file));
  const { loaded } = useLoaded([workspace, team.name], () => call('estimateTeam', workspace, team.name));

  async function start(): Promise<void> {
    // The editor says why a file could not be saved.
    if (unsaved && !(await saveDocument(file))) return;
    const choice = { name: file, inputs: givenInputs(team.inputs, values) };
    goTo({ kind: 'run', runId: await call('start', workspace, { text }, { autonomy, team: choice }) });
  }

  return (
    <FormDialog
      title={t('teams.start.title', { name: team.name })}
      action={t(unsaved ? 'teams.start.saveAndRun' : 'teams.start.run')}
      ready={missingInputs(team.inputs, values).length === 0 && (!needsTask || text.trim() !== '')}
      act={start}
      onClose={onClose}
      aside={loaded && <Estimate estimate={loaded.value} />}
    >
      <Row label={t('teams.start.task')} hint={t('teams.start.taskHint', { input: '{{input}}' })}>
        {(labelled) => (
          <ReferenceBox {...labelled} text={text} onText={setText} required={needsTask} lines className="min-h-20" />
        )}
      </Row>
      <TeamInputs inputs={team.inputs} values={values} onChange={setValues} />
      <div>
        <Choice
          label={t('teams.start.autonomy')}
          value={autonomy}
          options={{ suggest: t('autonomy.suggest'), ask: t('autonomy.ask'), auto: t('autonomy.auto') }}
          onChange={setAutonomy}
        />
        <AutonomyHint level={autonomy} />
      </div>
    </FormDialog>
  );
}

function AutonomyHint({ level }: { level: Autonomy }): ReactNode {
  const { t } = useTranslation();
  const unconfined = useRights(({ sandbox }) => sandbox !== undefined) && level !== 'suggest';
  return (
    <p className="mt-1 text-xs text-faint">{t(unconfined ? 'autonomy.unconfinedHint' : `autonomy.${level}Hint`)}</p>
  );
}

function Estimate({ estimate }: { estimate: TeamEstimate | undefined }): ReactNode {
  const { t, i18n } = useTranslation();
  if (!estimate) return t('teams.start.noEstimate');
  const { runs, medianMs, dollars: cost } = estimate;
  const seconds = Math.max(1, Math.round(medianMs / 1000));
  const time = new Intl.DurationFormat(i18n.language, { style: 'narrow' }).format({
    minutes: Math.floor(seconds / 60),
    seconds: seconds % 60,
  });
  const [least, median, most] = cost ? [cost.least, cost.median, cost.most].map(roughDollars) : [];
  const price = median === undefined ? t('spend.unknown') : least === most ? median : `${median} (${least}–${most})`;
  return t('teams.start.estimate', { count: runs, time, price });
}
