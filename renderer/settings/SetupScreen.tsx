import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TestedModel } from '../../shared/models.ts';
import { savePreferences, showScreen, useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useModelWords } from '../state/texts.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { LANGUAGE_NAMES } from './language-names.ts';
import { EmbeddedModels } from './models/EmbeddedModels.tsx';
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
  const say = useModelWords();
  const [isAsked, setAsked] = useState(false);
  const found = useLoaded('found', () => call('findProviders')).loaded?.value;
  const [unfit, setUnfit] = useState<string>();
  // The user's own file may turn out to be for memory search.
  const leaveIfReady = ({ name }: TestedModel): void => (useApp.getState().model?.problem ? setUnfit(name) : leave());
  const isOffered = isAsked || found?.length === 0;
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
        {isOffered && (
          <>
            <section aria-label={say('embeddedTitle')} className="card divide-y">
              <EmbeddedModels isBrief onAdded={leaveIfReady} />
            </section>
            {unfit && <ProblemNote problem={{ code: 'embeddedOnlyEmbeds', params: { model: unfit } }} tone="warn" />}
            <h3 className="-mb-2 font-medium">{say('orProvider')}</h3>
          </>
        )}
        <ModelForm first={firstTrial(status)} onAdded={leave}>
          <Button look="quiet" onClick={leave}>
            {t('setup.later')}
          </Button>
          {Boolean(found?.length) && (
            <Button look="quiet" className="ml-auto" aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
              {say('embeddedOpen')}
            </Button>
          )}
        </ModelForm>
      </Welcome>
    </>
  );
}
