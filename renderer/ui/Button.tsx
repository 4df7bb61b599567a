import { clsx } from 'clsx';
import { type LucideIcon, Square } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

type NativeProps = ComponentProps<'button'>;

const LOOKS = {
  primary: 'bg-accent-fill font-medium text-white focus-visible:outline-offset-1 enabled:hover:brightness-110',
  plain: 'border border-edge bg-raised font-medium text-ink enabled:hover:bg-hover',
  danger: 'border border-bad/40 bg-bad-wash font-medium text-bad enabled:hover:border-bad',
  quiet: 'text-faint enabled:hover:bg-chosen enabled:hover:text-ink aria-expanded:text-ink',
};
type Look = { look?: keyof typeof LOOKS };

const BASE = 'inline-flex shrink-0 items-center justify-center rounded-md whitespace-nowrap disabled:opacity-45';

export function Button({ look = 'plain', className, ...rest }: NativeProps & Look): ReactNode {
  return <button type="button" className={clsx(BASE, 'h-7 gap-1.5 px-2.5', LOOKS[look], className)} {...rest} />;
}

interface IconButtonProps extends NativeProps, Look {
  icon: LucideIcon;
  label: string;
  large?: boolean;
  /** Marks that something behind the button needs a look. */
  flagged?: boolean;
}

export function IconButton({
  icon: Icon,
  label,
  look = 'quiet',
  large,
  flagged,
  className,
  ...rest
}: IconButtonProps): ReactNode {
  const size = large ? 'size-8.5' : 'size-7';
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(BASE, size, LOOKS[look], 'relative aria-[current]:bg-line aria-[current]:text-ink', className)}
      {...rest}
    >
      <Icon className={large ? 'size-4.5' : 'size-4'} strokeWidth={1.75} />
      {flagged && <span className="absolute top-1 right-1 size-1.5 rounded-full bg-warn" />}
    </button>
  );
}

/** One line of a list. */
export function RowButton({ className, ...rest }: NativeProps): ReactNode {
  const look =
    'flex h-7.5 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-hover aria-[current=true]:bg-chosen';
  return <button type="button" className={clsx(look, className)} {...rest} />;
}

export function StopButton(props: NativeProps & { label: string }): ReactNode {
  return <IconButton icon={Square} look="plain" className="*:size-2.5 *:fill-current" {...props} />;
}
