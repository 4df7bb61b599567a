import { clsx } from 'clsx';
import { type ComponentProps, type ReactNode, useId } from 'react';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  const look = 'h-8 w-full min-w-0 rounded-md border border-edge bg-raised px-2.5 -outline-offset-1';
  return <input autoComplete="off" className={clsx(look, className)} {...rest} />;
}

interface FieldProps extends ComponentProps<'input'> {
  label: string;
  hint?: ReactNode;
  /** A button beside the box. */
  action?: ReactNode;
}

export function Field({ label, hint, action, ...rest }: FieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => (
        <div className="flex gap-2 *:h-8">
          <Input {...control} {...rest} />
          {action}
        </div>
      )}
    </Labelled>
  );
}

interface LabelledProps extends Pick<FieldProps, 'label' | 'hint'> {
  children: (control: { id: string; 'aria-describedby': string }) => ReactNode;
}

/** Any control, under its label and over its hint. */
export function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': `${id}-hint` })}
      <p id={`${id}-hint`} className="text-xs text-faint empty:hidden">
        {hint}
      </p>
    </div>
  );
}

export function Tick({
  label,
  hint,
  checked,
  onChange,
}: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}): ReactNode {
  return (
    <label className="flex gap-2">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ target }) => onChange(target.checked)}
        className="mt-0.75 size-3.5 shrink-0"
      />
      <span>
        {label}
        {hint && <span className="block text-xs text-faint">{hint}</span>}
      </span>
    </label>
  );
}

export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  const look =
    'field-sizing-content max-h-[50vh] w-full resize-none rounded-md border border-edge bg-raised px-2.5 py-1.25 -outline-offset-1';
  return <textarea className={clsx(look, className)} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return (
    <select
      className={clsx('h-7.5 min-w-0 truncate rounded-md border border-edge bg-raised px-1.5', className)}
      {...rest}
    />
  );
}
