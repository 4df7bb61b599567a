import type { ReactNode } from 'react';
import { Labelled, Select } from '../../ui/Field.tsx';

interface Props<Value extends string> {
  label: string;
  hint?: string;
  value: Value;
  options: (readonly [value: Value, words: string])[];
  onChange: (value: Value) => void;
  /** An empty value is no choice. */
  required?: boolean;
}

export function PickOne<Value extends string>({
  label,
  hint,
  value,
  options,
  onChange,
  required,
}: Props<Value>): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => (
        <Select
          {...control}
          required={required}
          value={value}
          onChange={({ target }) => onChange(target.value as Value)}
          className="h-8"
        >
          {!options.some(([option]) => option === value) && <option value={value}>{value}</option>}
          {options.map(([option, words]) => (
            <option key={option} value={option}>
              {words}
            </option>
          ))}
        </Select>
      )}
    </Labelled>
  );
}
