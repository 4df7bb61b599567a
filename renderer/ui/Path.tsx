import type { ReactNode } from 'react';

/** Where room is short, the folder gives way before the file's name does. */
export function Path({ path }: { path: string }): ReactNode {
  const nameAt = path.lastIndexOf('/') + 1;
  return (
    <span title={path} className="flex">
      <span className="truncate text-faint">{path.slice(0, nameAt)}</span>
      <span className="max-w-full shrink-0 truncate">{path.slice(nameAt)}</span>
    </span>
  );
}
