import { Plus, X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { sameData } from '../../../shared/yaml-splice.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { freeName } from '../edit/edits.ts';
import { asMap } from '../sketch.ts';
import type { Codec } from './codecs.ts';
import { type BoxProps, ReferenceBox } from './ReferenceBox.tsx';
import type { Labelled } from './Row.tsx';

interface ValueProps {
  value: unknown;
  onValue: (value: unknown) => void;
}

/** Shows what was typed for as long as that means the file's value, so that `a, ` is not tidied under the caret. */
export function ValueBox({
  value,
  onValue,
  codec,
  ...rest
}: ValueProps & { codec: Codec } & Omit<BoxProps, 'text' | 'onText'>): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <ReferenceBox
      text={typed !== undefined && sameData(codec.read(typed), value) ? typed : codec.show(value)}
      onText={(text) => {
        setTyped(text);
        onValue(codec.read(text));
      }}
      {...rest}
    />
  );
}

interface NameProps extends ComponentProps<'input'> {
  current: string;
  /** Why a name cannot be had. */
  refuse: (name: string) => string | undefined;
  onRename: (name: string) => void;
}

/** A name changes on Enter or on leaving the box: on the way there it may be empty, or another's. */
export function NameBox({ current, refuse, onRename, ...rest }: NameProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? current;
  const refusal = name === current ? undefined : refuse(name);
  function commit(): void {
    if (name !== current && !refusal) onRename(name);
    setTyped(undefined);
  }
  return (
    <div className="min-w-0 flex-1">
      <Input
        {...rest}
        {...(refusal && { 'aria-invalid': true })}
        spellCheck={false}
        value={typed ?? current}
        className="font-mono text-xs"
        onChange={({ target }) => setTyped(target.value)}
        onBlur={commit}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          (key === 'Enter' || (key === 's' && (ctrlKey || metaKey))) && !refusal && commit()
        }
      />
      {refusal && (
        <p role="alert" className="mt-1 text-xs text-bad">
          {refusal}
        </p>
      )}
    </div>
  );
}

interface MapProps extends ValueProps, Labelled {
  label: string;
  /** A new entry. */
  first: [name: string, value: unknown];
  /** The control for one entry's value. */
  children: (name: string, entry: ValueProps) => ReactNode;
}

/** Named values, each with its own controls. */
export function MapEditor({ value, onValue, label, first, children, ...labelled }: MapProps): ReactNode {
  const { t } = useTranslation();
  const entries = Object.entries(asMap(value));
  const names = entries.map(([name]) => name);
  const write = (next: [string, unknown][]): void => onValue(next.length > 0 ? Object.fromEntries(next) : undefined);
  return (
    <div className="flex flex-col gap-1.5">
      {entries.map(([name, inner], index) => (
        <div
          key={index}
          role="group"
          aria-label={`${label}: ${name}`}
          className="flex flex-col gap-1.5 rounded-lg border bg-canvas p-1.5"
        >
          <div className="flex gap-1">
            <NameBox
              aria-label={t('teams.form.name')}
              current={name}
              refuse={(wanted) =>
                !wanted ? t('teams.form.noName') : names.includes(wanted) ? t('teams.form.taken') : undefined
              }
              onRename={(wanted) => write(entries.with(index, [wanted, inner]))}
            />
            <IconButton
              icon={X}
              label={t('teams.form.remove', { name })}
              className="mt-0.5"
              onClick={() => write(entries.toSpliced(index, 1))}
            />
          </div>
          {children(name, { value: inner, onValue: (next) => write(entries.with(index, [name, next ?? ''])) })}
        </div>
      ))}
      <Button
        id={labelled.id}
        aria-describedby={labelled['aria-describedby']}
        aria-label={t('teams.form.addTo', { field: label })}
        className="self-start text-xs"
        onClick={() => write([...entries, [freeName(first[0], names, '_'), first[1]]])}
      >
        <Plus />
        {t('teams.form.add')}
      </Button>
    </div>
  );
}
