import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';

export interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** The words for each value. */
  options: Partial<Record<Value, string>>;
  onChange: (value: Value) => void;
}

/** A few choices, side by side. */
export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="inline-flex rounded-lg bg-rail p-0.5"
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <RadioGroup.Item
          key={option}
          value={option}
          className="h-6.5 rounded-md border border-transparent px-3 text-faint hover:text-ink aria-checked:border-edge aria-checked:bg-raised aria-checked:text-ink"
        >
          {options[option]}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
