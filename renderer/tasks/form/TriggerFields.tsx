import type { ReactNode } from 'react';
import type { TaskView } from '../../../shared/tasks/api.ts';
import { FOLLOWED_ENDINGS } from '../../../shared/tasks/spec.ts';
import { useTaskWords } from '../../state/texts.ts';
import { Field } from '../../ui/Field.tsx';
import { PickOne } from './PickOne.tsx';
import { ScheduleFields } from './ScheduleFields.tsx';
import type { FormPart } from './values.ts';

const KINDS = ['manual', 'schedule', 'files', 'commit', 'after', 'continuous'] as const;

export function TriggerFields({ values, change, others }: FormPart & { others: TaskView[] }): ReactNode {
  const say = useTaskWords();
  const { trigger, globs, follows, ending, pauseSeconds, cycles } = values;
  return (
    <>
      <PickOne
        label={say('form.trigger')}
        hint={trigger === 'continuous' ? say('form.continuousHint') : undefined}
        value={trigger}
        options={KINDS.filter((kind) => kind !== 'after' || others.length > 0).map((kind) => [
          kind,
          say(`kind.${kind}`),
        ])}
        onChange={(kind) => change({ trigger: kind, follows: follows || String(others[0]?.id ?? '') })}
      />
      {trigger === 'schedule' && <ScheduleFields values={values} change={change} />}
      {trigger === 'files' && (
        <Field
          label={say('form.globs')}
          hint={say('form.globsHint')}
          required
          value={globs}
          onChange={({ target }) => change({ globs: target.value })}
        />
      )}
      {trigger === 'after' && (
        <div className="grid grid-cols-2 gap-3">
          <PickOne
            label={say('form.follows')}
            required
            value={follows}
            options={others.map(({ id, spec }) => [String(id), spec.name])}
            onChange={(id) => change({ follows: id })}
          />
          <PickOne
            label={say('form.ending')}
            value={ending}
            options={FOLLOWED_ENDINGS.map((each) => [each, say(`followed.${each}`)])}
            onChange={(each) => change({ ending: each })}
          />
        </div>
      )}
      {trigger === 'continuous' && (
        <div className="grid grid-cols-2 gap-3">
          <Field
            label={say('form.pause')}
            type="number"
            required
            min={0}
            max={86_400}
            step="any"
            value={pauseSeconds}
            onChange={({ target }) => change({ pauseSeconds: target.value })}
          />
          <Field
            label={say('form.cycles')}
            type="number"
            required
            min={1}
            max={1000}
            value={cycles}
            onChange={({ target }) => change({ cycles: target.value })}
          />
        </div>
      )}
    </>
  );
}
