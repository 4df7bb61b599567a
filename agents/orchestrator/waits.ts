/** Adds up the time during which at least one wait is open. */
export class Waits {
  #open = 0;
  #since = 0;
  #total = 0;

  get ms(): number {
    return this.#total + (this.#open > 0 ? performance.now() - this.#since : 0);
  }

  begin(): Disposable {
    if (this.#open++ === 0) this.#since = performance.now();
    return {
      [Symbol.dispose]: () => {
        if (--this.#open === 0) this.#total += performance.now() - this.#since;
      },
    };
  }
}
