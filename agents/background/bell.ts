import { type FSWatcher, mkdirSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// One change is often several writes.
const GATHER_MS = 10;

/** How processes tell each other that the tasks have changed, so that none has to poll. */
export class Bell {
  readonly #home: string;
  readonly #file: string;
  readonly #listeners = new Set<() => void>();
  #watcher?: FSWatcher;
  #isDue = false;

  constructor(home: string) {
    this.#home = home;
    this.#file = join(home, 'tasks.bell');
  }

  ring(): void {
    this.ringHere();
    try {
      writeFileSync(this.#file, String(Date.now()));
    } catch {
      // The others find out at their next look at the clock.
    }
  }

  ringHere(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      for (const listener of this.#listeners) listener();
    }, GATHER_MS);
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    try {
      mkdirSync(this.#home, { recursive: true, mode: 0o700 });
      writeFileSync(this.#file, '', { flag: 'a' });
      this.#watcher ??= watch(this.#file, { persistent: false }, () => this.ringHere()).on('error', () => {});
    } catch {
      // As above.
    }
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size > 0) return;
      this.#watcher?.close();
      this.#watcher = undefined;
    };
  }
}
