import { clip } from './text.ts';

const MAX_ENTRY_CHARACTERS = 300;

/** Distinct lines with their counts, of bounded size however much a page logs. */
export class Tally {
  readonly #counts = new Map<string, number>();
  readonly #most: number;
  #dropped = 0;

  constructor(most = 10) {
    this.#most = most;
  }

  add(text: string): void {
    const line = clip(text, MAX_ENTRY_CHARACTERS);
    const count = this.#counts.get(line) ?? 0;
    if (count === 0 && this.#counts.size >= this.#most) this.#dropped++;
    else this.#counts.set(line, count + 1);
  }

  /** `remark` may say something about each. */
  peek(remark?: (line: string) => string): string[] {
    const lines = [...this.#counts].map(
      ([line, count]) => `${line}${count > 1 ? ` (${count} times)` : ''}${remark?.(line) ?? ''}`,
    );
    return this.#dropped > 0 ? [...lines, `and ${this.#dropped} more`] : lines;
  }

  take(remark?: (line: string) => string): string[] {
    const lines = this.peek(remark);
    this.#counts.clear();
    this.#dropped = 0;
    return lines;
  }
}
