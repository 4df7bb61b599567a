import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentView } from './agent-view.ts';
import { entryAt } from './mounts.ts';
import type { Sandbox } from './sandbox.ts';

// Shared by all runs, because removing a folder undoes the mounts on it in every cell.
const holders = new Map<string, number>();

/**
 * Only what exists can be mounted on, so a missing folder is made, and removed again when the last holder lets go
 * unless something has been put in it. Git does not see an empty folder. Gives nothing if the folder is the user's.
 */
function holdPlaceholder(path: string): Disposable | undefined {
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

/** Makes the mount points that a view lacks. They stay until the result is disposed of. */
export function holdPlaceholders({ needed, store }: AgentView, sandbox: Sandbox): DisposableStack {
  if (store && !entryAt(join(store, 'config'))) writeFileSync(join(store, 'config'), '', { flag: 'wx' });
  const held = new DisposableStack();
  for (const path of needed) if (held.use(holdPlaceholder(path))) sandbox.removeAfterCrash?.(path);
  return held;
}
