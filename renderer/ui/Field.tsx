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
  const id = useId();
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <div className="flex gap-2 *:h-8">
        <Input id={id} aria-describedby={`${id}-hint`} {...rest} />
        {action}
      </div>
      <p id={`${id}-hint`} className="text-xs text-faint empty:hidden">
        {hint}
      </p>
    </div>
  );
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactNode {
  return (
    <select
      className={clsx('h-7.5 min-w-0 truncate rounded-md border border-edge bg-raised px-1.5', className)}
      {...rest}
    />
  );
}
