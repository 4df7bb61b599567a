/** Things that are made at first use and closed with their owner, such as shells and pages. */
export class Resources implements AsyncDisposable {
  readonly #made = new Map<new () => AsyncDisposable, AsyncDisposable>();

  /** The owner's one instance of `kind`. */
  get<T extends AsyncDisposable>(kind: new () => T): T {
    const resource = this.peek(kind) ?? new kind();
    this.#made.set(kind, resource);
    return resource;
  }

  peek<T extends AsyncDisposable>(kind: new () => T): T | undefined {
    const resource = this.#made.get(kind);
    return resource instanceof kind ? resource : undefined;
  }

  /** Closes them, latest first. One that fails does not keep the others open. */
  async [Symbol.asyncDispose](): Promise<void> {
    await using stack = new AsyncDisposableStack();
    for (const resource of this.#made.values()) stack.use(resource);
    this.#made.clear();
  }
}
