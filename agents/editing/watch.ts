import { existsSync, type FSWatcher, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../files/real-path.ts';
import { type DocumentPlace, holds } from './places.ts';

// An editor's save is several events.
const SETTLE_MS = 60;

function nearestExisting(folder: string): string {
  return existsSync(folder) || dirname(folder) === folder ? folder : nearestExisting(dirname(folder));
}

/** Calls `onChange` when a file of these places changes, comes or goes. Returns the way to stop. */
export function watchPlaces(places: DocumentPlace[], onChange: () => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function changed(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      // Folders may have come, gone or been replaced.
      arm();
      onChange();
    }, SETTLE_MS).unref();
  }

  function watchFolder(folder: string, recursive: boolean, matters: (path: string) => boolean): FSWatcher[] {
    try {
      const watcher = watch(folder, { recursive, persistent: false }, (_, name) => {
        if (name === null || matters(join(folder, name))) changed();
      });
      return [watcher.on('error', () => watcher.close())];
    } catch {
      // With no watches left, or no right to read, the window still catches up whenever it gains the focus.
      return [];
    }
  }

  function arm(): void {
    const old = watchers;
    watchers = places
      .filter(({ source }) => source !== 'builtin')
      .flatMap((place) => [
        ...watchFolder(place.folder, place.deep ?? false, (path) => place.deep === true || holds(place, path)),
        ...watchFolder(nearestExisting(dirname(place.folder)), false, (path) => isInside(path, place.folder)),
      ]);
    for (const watcher of old) watcher.close();
  }

  arm();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
