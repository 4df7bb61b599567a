import type { ReactNode } from 'react';

/** A section's first row: what it is for, and its buttons. */
export function Lead({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex items-center gap-2 px-4 py-2.5">
      <p className="mr-2 min-w-0 flex-1 text-xs text-faint">{text}</p>
      {children}
    </div>
  );
}
