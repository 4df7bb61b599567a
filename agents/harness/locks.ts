import { untilAborted } from './until-aborted.ts';

/** Makes those who name the same thing, such as a file to write, take turns across every run of this process. */
export class Locks implements AsyncDisposable {
  readonly #last = new Map<string, Promise<unknown>>();

  /** All the names are queued for at once, so two holders cannot wait on each other. `signal` ends the wait. */
  async holding<T>(names: string[], signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const earlier = names.flatMap((name) => this.#last.get(name) ?? []);
    const done = earlier.length > 0 ? untilAborted(Promise.all(earlier), signal).then(work) : work();
    // One who gives up waiting must not let the next in ahead of the holder.
    const free = Promise.allSettled([...earlier, done]).then(() => {
      for (const name of names) if (this.#last.get(name) === free) this.#last.delete(name);
    });
    for (const name of names) this.#last.set(name, free);
    return done;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#last.clear();
  }
}
