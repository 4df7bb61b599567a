import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { savePreferences, showScreen, useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { LANGUAGE_NAMES } from './language-names.ts';
import { firstTrial } from './models/first-trial.ts';
import { ModelForm } from './models/ModelForm.tsx';

const leave = (): void => showScreen('chat');

export default function SetupScreen(): ReactNode {
  const { t } = useTranslation();
  const spoken = useApp((app) => app.preferences.spoken);
  const status = useApp((app) => app.model);
  const problem = status?.problem;
  // A missing key or model is what this screen is for, and needs no warning.
  const isMistake = problem && problem.code !== 'noKey' && problem.code !== 'noModel';
  return (
    <>
      <div className="absolute top-3 right-4">
        <Choice
          label={t('settings.language')}
          value={spoken}
          options={LANGUAGE_NAMES}
          onChange={(language) => void savePreferences({ language })}
        />
      </div>
      <Welcome title={t('setup.title')} lead={t('setup.lead')}>
        {isMistake && <ProblemNote problem={problem} tone="warn" />}
        <ModelForm first={firstTrial(status)} onAdded={leave}>
          <Button look="quiet" onClick={leave}>
            {t('setup.later')}
          </Button>
        </ModelForm>
      </Welcome>
    </>
  );
}
