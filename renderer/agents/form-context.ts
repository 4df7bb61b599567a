import { createContext, use } from 'react';
import { fieldKey } from '../../shared/agent-keys.ts';
import type { Finding } from '../../shared/findings.ts';
import type en from '../../resources/locales/en/agents.json';

/** A key of the front matter or, with a dot, of a map in it. */
export type FieldName =
  | Exclude<keyof typeof en.fields, 'allow' | 'ask' | 'deny'>
  | `permissions.${'allow' | 'ask' | 'deny'}`;

export interface Form {
  /** By `fieldKey`. */
  values: Record<string, unknown>;
  findings: Pick<Finding, 'path' | 'severity' | 'problem'>[];
  /** Absent when the form is read-only. */
  set?: (field: string, value: unknown) => void;
}

export const FormContext = createContext<Form>({ values: {}, findings: [] });

export const recordOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export const labelKey = (name: FieldName): keyof typeof en.fields => name.replace(/.*\./, '') as keyof typeof en.fields;

const keyIn = (map: object, key: string): string => Object.keys(map).find((each) => fieldKey(each) === key) ?? key;

export function valueAt(values: Form['values'], name: FieldName): unknown {
  const [field = '', inner] = name.split('.');
  const value = values[fieldKey(field)];
  return inner === undefined ? value : recordOf(value)[keyIn(recordOf(value), inner)];
}

/** What is about a map as a whole shows at its first field. */
export function isAt({ path: [first = '', second] }: Pick<Finding, 'path'>, name: FieldName): boolean {
  const [field = '', inner] = name.split('.');
  const own = second === 'allow' || second === 'ask' ? second : 'deny';
  return fieldKey(first) === fieldKey(field) && (inner === undefined || inner === own);
}

export function useField(name: FieldName): { value: unknown; readOnly: boolean; set: (value: unknown) => void } {
  const { values, set } = use(FormContext);
  const [field = '', inner] = name.split('.');
  return {
    value: valueAt(values, name),
    readOnly: !set,
    set(value) {
      if (inner === undefined) return set?.(field, value);
      const before = recordOf(values[fieldKey(field)]);
      const map = { ...before, [keyIn(before, inner)]: value };
      set?.(field, Object.values(map).some((one) => one !== undefined) ? map : undefined);
    },
  };
}
