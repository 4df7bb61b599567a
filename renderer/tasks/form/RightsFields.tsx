import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { AUTONOMY_LEVELS } from '../../../shared/settings.ts';
import { useApp } from '../../state/app.ts';
import { useRights } from '../../state/rights.ts';
import { useTaskWords } from '../../state/texts.ts';
import { Field, Labelled, TextArea, Tick } from '../../ui/Field.tsx';
import { PickOne } from './PickOne.tsx';
import type { FormPart } from './values.ts';

export function RightsFields({ values, change }: FormPart): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const usual = useApp((app) => app.preferences.autonomy);
  const hasNoSandbox = useRights(({ sandbox }) => sandbox !== undefined);
  const { autonomy, hosts, commands, inPlace, allowUnsandboxed } = values;
  const level = autonomy || usual;
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        {(['dollars', 'minutes'] as const).map((limit) => (
          <Field
            key={limit}
            label={say(`form.${limit}`)}
            type="number"
            min={0.001}
            step="any"
            placeholder={say('form.asSettings')}
            value={values[limit]}
            onChange={({ target }) => change({ [limit]: target.value })}
          />
        ))}
      </div>
      <PickOne
        label={say('form.autonomy')}
        hint={[t(`autonomy.${level}Hint`), level === 'ask' && say('form.askHint')].filter(Boolean).join(' ')}
        value={autonomy}
        options={[
          ['', say('form.asSettings')],
          ...AUTONOMY_LEVELS.map((each) => [each, t(`autonomy.${each}`)] as const),
        ]}
        onChange={(each) => change({ autonomy: each })}
      />
      <Field
        label={say('form.hosts')}
        placeholder="example.com"
        value={hosts}
        onChange={({ target }) => change({ hosts: target.value })}
      />
      <Labelled label={say('form.commands')} hint={say('form.commandsHint')}>
        {(control) => (
          <TextArea
            {...control}
            className="font-mono text-xs leading-5"
            value={commands}
            onChange={({ target }) => change({ commands: target.value })}
          />
        )}
      </Labelled>
      <Tick
        label={say('form.inPlace')}
        hint={say('form.inPlaceHint')}
        checked={inPlace}
        onChange={(on) => change({ inPlace: on })}
      />
      {(hasNoSandbox || allowUnsandboxed) && (
        <Tick
          label={say('form.unsandboxed')}
          checked={allowUnsandboxed}
          onChange={(on) => change({ allowUnsandboxed: on })}
        />
      )}
    </>
  );
}
