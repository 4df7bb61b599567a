import { type Event, subscribe } from '@parcel/watcher';
import { isInside } from './real-path.ts';

const NEVER = ['**/.git', '**/.git/**', '**/node_modules', '**/node_modules/**'];

/** Tells of changes anywhere below a folder, but for git's own, dependencies, and Cadre's home. */
export async function watchTree(
  folder: string,
  home: string,
  onChange: (events: Event[]) => void,
): Promise<AsyncDisposable> {
  const ignore = isInside(folder, home) ? [...NEVER, home] : NEVER;
  const subscription = await subscribe(folder, (_error, events) => onChange(events), { ignore });
  // It has already ended if its folder is gone.
  return { [Symbol.asyncDispose]: () => subscription.unsubscribe().catch(() => {}) };
}
