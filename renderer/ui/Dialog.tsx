import { clsx } from 'clsx';
import { type ReactNode, useLayoutEffect, useRef } from 'react';

interface Props {
  label: string;
  onClose: () => void;
  className?: string;
  children: ReactNode;
}

/** Open for as long as it is mounted. The browser's own element traps focus and handles Escape. */
export function Dialog({ label, onClose, className, children }: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, select')?.focus();
    // Closing, unlike removal, gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-label={label}
      closedby="any"
      onCancel={onClose}
      className={clsx('floating mx-auto mt-[12vh] outline-none backdrop:bg-[#0006]', className)}
    >
      {children}
    </dialog>
  );
}
