import { type FSWatcher, watch } from 'node:fs';
import { onDisk } from './names.ts';
import { paced } from './pace.ts';

// The system's supply of watches is shared with the user's editor and servers.
const MAX_FOLDERS = 2000;

/** Only Linux has reported a change by the time the program that made it has ended. */
const CAN_WATCH = process.platform === 'linux';

/** Tells of changes in the highest folders of a workspace, as they happen. What it misses is judged by its date. */
export class FolderWatch implements Disposable {
  readonly #root: string;
  readonly #onChange: (path: string) => void;
  readonly #watchers = new Map<string, FSWatcher>();
  #needed = Infinity;

  constructor(root: string, onChange: (path: string) => void) {
    this.#root = root;
    this.#onChange = onChange;
  }

  /** Whether a change in any of the folders would be heard of. */
  get isComplete(): boolean {
    return this.#watchers.size >= this.#needed;
  }

  async cover(folders: Set<string>): Promise<void> {
    if (!CAN_WATCH) return;
    this.#needed = folders.size + 1;
    const wanted = new Set(['', ...[...folders].sort((a, b) => a.length - b.length).slice(0, MAX_FOLDERS)]);
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#drop(folder);
    await paced(wanted.difference(this.#watchers), (folder) => this.#add(folder));
  }

  [Symbol.dispose](): void {
    for (const folder of this.#watchers.keys()) this.#drop(folder);
  }

  #add(folder: string): void {
    try {
      const watcher = watch(onDisk(this.#root, folder), { persistent: false }, (kind, name) => {
        if (!name || name === '.git') return;
        const path = folder ? `${folder}/${name}` : name;
        // A watch follows its folder, so one that was moved or made anew must be watched afresh.
        if (kind === 'rename' && this.#watchers.has(path)) this.#dropFrom(path);
        this.#onChange(path);
      });
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#drop(folder)),
      );
    } catch {
      // It has gone, or the system has no watch left.
    }
  }

  #dropFrom(top: string): void {
    for (const folder of this.#watchers.keys()) if (`${folder}/`.startsWith(`${top}/`)) this.#drop(folder);
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
