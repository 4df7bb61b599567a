import { mkdirSync, rmdirSync } from 'node:fs';
import { entryAt } from './mounts.ts';

// Shared by all runs, because removing a folder undoes the mounts on it in every cell.
const holders = new Map<string, number>();

/**
 * Only what exists can be mounted on, so a missing folder is made, and removed again when the last holder lets go
 * unless something has been put in it. Git does not see an empty folder. Gives nothing if the folder is the user's.
 */
export function holdPlaceholder(path: string): Disposable | undefined {
  const missing = !entryAt(path);
  if (!missing && !holders.has(path)) return undefined;
  try {
    if (missing) mkdirSync(path, { recursive: true });
  } catch {
    // What Cadre cannot create, a command cannot either.
    return undefined;
  }
  holders.set(path, (holders.get(path) ?? 0) + 1);
  return {
    [Symbol.dispose]() {
      const left = (holders.get(path) ?? 1) - 1;
      if (left > 0) return void holders.set(path, left);
      holders.delete(path);
      try {
        rmdirSync(path);
      } catch {
        // It is in use now, or gone.
      }
    },
  };
}
