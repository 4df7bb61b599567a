import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamChoice, TeamEntry } from '../../shared/teams/api.ts';
import { Input, Select } from './Field.tsx';

type Inputs = TeamEntry['inputs'];
/** As typed. The engine converts a text to its input's type. */
export type InputValues = NonNullable<TeamChoice['inputs']>;

/** What to start the team with. An empty box is left out, so that its default applies; an unticked one is false. */
export function givenInputs(inputs: Inputs, values: InputValues): InputValues {
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, input]) => {
      const value = values[name] ?? (input.type === 'boolean' ? (input.default ?? false) : '');
      return value === '' ? [] : [[name, value]];
    }),
  );
}

/** The names of those that have neither a value nor a default. */
export function missingInputs(inputs: Inputs, values: InputValues): string[] {
  const given = givenInputs(inputs, values);
  return Object.keys(inputs).filter((name) => !(name in given) && inputs[name]?.default === undefined);
}

interface Props {
  inputs: Inputs;
  values: InputValues;
  onChange: (values: InputValues) => void;
}

/** A control for each of a team's typed inputs. */
export function TeamInputs({ inputs, values, onChange }: Props): ReactNode {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(180px,1fr))] gap-3 empty:hidden">
      {Object.entries(inputs).map(([name, input]) => (
        <OneInput
          key={name}
          name={name}
          input={input}
          value={values[name]}
          onChange={(value) => onChange({ ...values, [name]: value })}
        />
      ))}
    </div>
  );
}

interface OneProps {
  name: string;
  input: Inputs[string];
  value: InputValues[string] | undefined;
  onChange: (value: string | boolean) => void;
}

const asText = (value: InputValues[string] | undefined): string => [value ?? []].flat().join(', ');

function OneInput({ name, input, value, onChange }: OneProps): ReactNode {
  const { t } = useTranslation();
  const id = useId();
  const required = input.default === undefined && input.type !== 'boolean';
  const common = { id, required, 'aria-describedby': `${id}-hint` };
  const typed = {
    ...common,
    value: asText(value),
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="truncate font-medium">
        {name}
        {required && (
          <span aria-hidden className="ml-1.5 text-xs font-normal text-faint">
            {t('teamInputs.required')}
          </span>
        )}
      </label>
      {input.type === 'boolean' ? (
        <input
          {...common}
          type="checkbox"
          checked={asText(value ?? input.default) === 'true'}
          onChange={({ target }) => onChange(target.checked)}
          className="my-2 size-4"
        />
      ) : input.options && input.type !== 'list' ? (
        <Select {...typed} className="h-8">
          <option value="">{required ? '' : t('teamInputs.default', { value: asText(input.default) })}</option>
          {input.options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </Select>
      ) : (
        <Input
          {...typed}
          {...(input.type === 'number' && { type: 'number', step: 'any' })}
          placeholder={asText(input.default) || (input.type === 'list' ? t('teamInputs.list') : '')}
        />
      )}
      <p id={`${id}-hint`} className="text-xs text-faint empty:hidden">
        {input.description}
      </p>
    </div>
  );
}
