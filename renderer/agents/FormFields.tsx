import { clsx } from 'clsx';
import { type ComponentProps, type ReactNode, use, useId, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { isYes, listOf } from '../../shared/agent-fields.ts';
import { describeProblem } from '../../shared/translate.ts';
import { sameData } from '../../shared/yaml-splice.ts';
import { Input, Select } from '../ui/Field.tsx';
import { type FieldName, FormContext, isAt, labelKey, recordOf, useField } from './form-context.ts';
import { textOf } from './rows.ts';

type Described = { id: string; 'aria-describedby': string; 'aria-invalid': boolean };

interface FrameProps {
  name: FieldName;
  /** The control is a box to tick, which goes before its label, or a group, which no label can point at. */
  shape?: 'tick' | 'group';
  children: (described: Described) => ReactNode;
}

/** A field's label, its hint and its problems. */
export function Frame({ name, shape, children }: FrameProps): ReactNode {
  const { t, i18n } = useTranslation();
  const id = useId();
  const findings = use(FormContext).findings.filter((finding) => isAt(finding, name));
  const key = labelKey(name);
  const control = children({
    id,
    'aria-describedby': `${id}-hint`,
    'aria-invalid': findings.some(({ severity }) => severity === 'error'),
  });
  const Label = shape === 'group' ? 'span' : 'label';
  return (
    <div
      {...(shape === 'group' && { role: 'group', 'aria-labelledby': `${id}-label`, 'aria-describedby': `${id}-hint` })}
      className="flex min-w-0 flex-col gap-1"
    >
      <div className="flex items-center gap-2">
        {shape === 'tick' && control}
        <Label id={`${id}-label`} {...(shape !== 'group' && { htmlFor: id })} className="font-medium">
          {t(`agents.fields.${key}`)}
        </Label>
      </div>
      {shape !== 'tick' && control}
      <div id={`${id}-hint`} className={clsx('text-xs wrap-anywhere', shape === 'tick' && '-mt-0.5 pl-5.5')}>
        {findings.map(({ severity, problem }, index) => (
          <p key={index} className={severity === 'error' ? 'text-bad' : 'text-warn'}>
            {describeProblem(i18n, problem)}
          </p>
        ))}
        {findings.length === 0 && <p className="text-faint">{t(`agents.hints.${key}`)}</p>}
      </div>
    </div>
  );
}

/** Between a field's value and the text in its box. */
interface Codec {
  show: (value: unknown) => string;
  read: (typed: string) => unknown;
}

const linesOf = (typed: string): string[] => listOf(typed.split('\n'));
const unlessEmpty = (entries: string[]): string[] | undefined => (entries.length > 0 ? entries : undefined);

function readVariables(typed: string): Record<string, string> | undefined {
  const pairs = linesOf(typed).map((line) => line.split(/\s*=\s*(.*)/, 2));
  return pairs.length > 0 ? Object.fromEntries(pairs.map(([name, value = '']) => [name, value])) : undefined;
}

const CODECS = {
  text: { show: (value) => textOf(value).trim(), read: (typed) => typed.trim() || undefined },
  // The key keeps its place in the file while it is empty.
  needed: { show: (value) => textOf(value).trim(), read: (typed) => typed.trim() },
  number: {
    show: textOf,
    read: (typed) => (/^\s*\d{1,15}\s*$/.test(typed) ? Number(typed) : typed.trim() || undefined),
  },
  list: { show: (value) => listOf(value).join(', '), read: (typed) => unlessEmpty(listOf(typed)) },
  lines: { show: (value) => listOf(value).join('\n'), read: (typed) => unlessEmpty(linesOf(typed)) },
  variables: {
    show: (value) =>
      Object.entries(recordOf(value))
        .map(([name, one]) => `${name}=${textOf(one)}`)
        .join('\n'),
    read: readVariables,
  },
} satisfies Record<string, Codec>;

interface TextProps extends Pick<ComponentProps<'input'>, 'placeholder' | 'list' | 'className'> {
  name: FieldName;
  as?: keyof typeof CODECS;
  /** Makes it a box of at least this many lines. */
  rows?: number;
}

export function TextField({ name, as = 'text', rows, className, ...rest }: TextProps): ReactNode {
  const { value, readOnly, set } = useField(name);
  const { show, read }: Codec = CODECS[as];
  // What is typed stays in the box for as long as it means what the file says, or no comma could be typed.
  const [typed, setTyped] = useState<string>();
  const shown = typed !== undefined && sameData(read(typed), read(show(value))) ? typed : show(value);
  const props = {
    ...rest,
    readOnly,
    value: shown,
    placeholder: readOnly ? undefined : rest.placeholder,
    onChange({ target }: { target: { value: string } }) {
      setTyped(target.value);
      set(read(target.value));
    },
  };
  const look = clsx('read-only:bg-well aria-invalid:border-bad', className);
  return (
    <Frame name={name}>
      {(described) =>
        rows ? (
          <textarea
            {...described}
            {...props}
            style={{ minHeight: rows * 20 + 12 }}
            className={clsx(
              'field-sizing-content max-h-[50vh] w-full resize-none rounded-md border border-edge bg-raised px-2.5 py-1.25 leading-5 -outline-offset-1',
              look,
            )}
          />
        ) : (
          <Input {...described} {...props} className={look} />
        )
      }
    </Frame>
  );
}

/** `on` is what the file says when it is ticked. */
export function TickField({ name, on = true }: { name: FieldName; on?: true | string }): ReactNode {
  const { value, readOnly, set } = useField(name);
  return (
    <Frame name={name} shape="tick">
      {(described) => (
        <input
          {...described}
          type="checkbox"
          disabled={readOnly}
          checked={on === true ? isYes(value) : textOf(value).toLowerCase() === on}
          onChange={({ target }) => set(target.checked ? on : undefined)}
          className="size-3.5"
        />
      )}
    </Frame>
  );
}

/** The last option is the default, which is left out of the file. */
export function SelectField({ name, options }: { name: FieldName; options: Record<string, string> }): ReactNode {
  const { value, readOnly, set } = useField(name);
  const usual = Object.keys(options).at(-1);
  const chosen = textOf(value).toLowerCase() || usual;
  return (
    <Frame name={name}>
      {(described) => (
        <Select
          {...described}
          disabled={readOnly}
          value={chosen}
          onChange={({ target }) => set(target.value === usual ? undefined : target.value)}
          className="h-8"
        >
          {chosen && !(chosen in options) && <option>{chosen}</option>}
          {Object.entries(options).map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </Select>
      )}
    </Frame>
  );
}
