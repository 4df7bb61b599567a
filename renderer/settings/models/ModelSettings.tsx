import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { MODEL_USES, type ModelUse } from '../../../shared/model-settings.ts';
import type { OwnModel, TestedModel } from '../../../shared/models.ts';
import { refreshSettings, useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useOwnModels } from '../../state/models.ts';
import { useModelWords } from '../../state/texts.ts';
import { Button } from '../../ui/Button.tsx';
import { Select } from '../../ui/Field.tsx';
import { Section } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { EmbeddedModels } from './EmbeddedModels.tsx';
import { firstTrial } from './first-trial.ts';
import { ModelForm } from './ModelForm.tsx';
import { ModelRow } from './ModelRow.tsx';

export function ModelSettings(): ReactNode {
  const { t } = useTranslation();
  const say = useModelWords();
  const status = useApp((app) => app.model);
  const models = useOwnModels() ?? [];
  const [isAdding, setAdding] = useState(status?.problem !== undefined);
  const [added, setAdded] = useState<TestedModel>();
  const problem = models.length > 0 && status?.problem;
  return (
    <>
      <Section title={say('title')}>
        {models.length > 0 && (
          <ul aria-label={say('title')} className="divide-y">
            {models.map((own) => (
              <ModelRow key={own.name} own={own} added={added?.name === own.name ? added : undefined} />
            ))}
          </ul>
        )}
        {isAdding ? (
          <div className="flex flex-col gap-3.5 p-4">
            {problem && <ProblemNote problem={problem} tone="warn" />}
            <ModelForm
              first={firstTrial(status)}
              onAdded={(model) => {
                setAdded(model);
                setAdding(false);
              }}
            >
              <Button look="quiet" onClick={() => setAdding(false)}>
                {t('common.cancel')}
              </Button>
            </ModelForm>
          </div>
        ) : (
          <div className="flex items-center gap-4 py-2.5 pr-2.5 pl-4">
            <p className="flex-1 text-xs text-faint">
              {say(status?.fromEnvironment ? 'fromEnvironment' : models.length > 0 ? 'perMillion' : 'empty')}
            </p>
            <Button onClick={() => setAdding(true)}>
              <Plus />
              {say('add')}
            </Button>
          </div>
        )}
      </Section>
      {models.length > 1 && (
        <Section title={say('roles')}>
          {MODEL_USES.filter((use) => use !== 'embedding').map((use) => (
            <Role key={use} use={use} models={models.filter(({ uses }) => uses.join() !== 'embedding')} />
          ))}
        </Section>
      )}
      <Section title={say('embeddedSection')}>
        <EmbeddedModels added={models.map(({ name }) => name)} onAdded={setAdded} />
      </Section>
    </>
  );
}

function Role({ use, models }: { use: ModelUse; models: OwnModel[] }): ReactNode {
  const say = useModelWords();
  const chosen = models.find(({ uses }) => uses.includes(use));
  const offered = models.filter((own) => use !== 'vision' || own.images !== false || own === chosen);
  return (
    <div className="flex items-center gap-4 py-2 pr-2.5 pl-4">
      <div className="min-w-0 flex-1">
        <span className="font-medium">{say(use)}</span>
        <p className="text-xs text-faint">{say(`${use}Hint`)}</p>
      </div>
      <Select
        aria-label={say(use)}
        className="w-60"
        value={chosen?.name ?? ''}
        onChange={({ target }) => void call('useModel', use, target.value || undefined).then(refreshSettings)}
      >
        {(use !== 'main' || !chosen) && (
          <option value="">{say(use === 'fallback' || use === 'main' ? 'unset' : 'sameAsMain')}</option>
        )}
        {offered.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </div>
  );
}
