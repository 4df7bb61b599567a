/** Makes writes to one file take turns, across every agent and run of this process. */
export class FileLocks implements AsyncDisposable {
  readonly #last = new Map<string, Promise<unknown>>();

  /** All the paths are queued for at once, so two holders cannot wait on each other. */
  async holding<T>(paths: string[], work: () => Promise<T> | T): Promise<T> {
    const done = Promise.allSettled(paths.flatMap((path) => this.#last.get(path) ?? [])).then(work);
    for (const path of paths) this.#last.set(path, done);
    try {
      return await done;
    } finally {
      for (const path of paths) if (this.#last.get(path) === done) this.#last.delete(path);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#last.values());
  }
}
