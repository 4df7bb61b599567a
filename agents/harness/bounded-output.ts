import { randomBytes } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Caller } from './tool.ts';

// Room for the note about what was cut, and for a line such as the exit code.
const MARGIN_BYTES = 600;
const MAX_FILE_BYTES = 100_000_000;

type Owner = Pick<Caller, 'settings' | 'scratch' | 'secrets'>;

/** How much of its own output a tool can return without the harness cutting it. */
export const roomFor = ({ settings }: Pick<Caller, 'settings'>): number => settings.limits.resultBytes - MARGIN_BYTES;

/** Output of any length in bounded memory: the model gets its start and end, and a file gets the whole. */
export class BoundedOutput {
  readonly #owner: Owner;
  readonly #room: number;
  #head = '';
  #tail = '';
  #bytes = 0;
  #file?: string;

  constructor(owner: Owner) {
    this.#owner = owner;
    this.#room = roomFor(owner);
  }

  add(text: string): void {
    const bytes = this.#bytes + Buffer.byteLength(text);
    if (bytes > this.#room) this.keepInFile();
    if (this.#file && this.#bytes < MAX_FILE_BYTES) appendFileSync(this.#file, text);
    if (this.#head.length < this.#room) this.#head += text.slice(0, this.#room);
    this.#tail = text.length >= this.#room ? text.slice(-this.#room) : (this.#tail + text).slice(-this.#room);
    this.#bytes = bytes;
  }

  /** The file that holds the output so far, and will get the rest. */
  keepInFile(): string {
    if (!this.#file) {
      this.#file = join(this.#owner.scratch(), `output-${randomBytes(3).toString('hex')}.txt`);
      appendFileSync(this.#file, this.#head);
    }
    return this.#file;
  }

  get latest(): string {
    return this.#tail;
  }

  get text(): string {
    if (this.#bytes <= this.#room) return this.#head;
    // The end gets more, since that is where a failure is usually explained.
    const headBytes = Math.floor(this.#room / 3);
    const head = Buffer.from(this.#head)
      .toString('utf8', 0, headBytes)
      .replace(/\uFFFD$/, '');
    const tail = Buffer.from(this.#tail)
      .subarray(headBytes - this.#room)
      .toString()
      .replace(/^\uFFFD+/, '');
    const kept = this.#bytes > MAX_FILE_BYTES ? `Its first ${MAX_FILE_BYTES / 1e6} MB are` : 'The whole is';
    return `${head}\n[… cut, of ${this.#bytes} bytes in all. ${kept} in ${this.#file}: use grep or read on it. …]\n${tail}`;
  }
}

export function limitText(text: string, owner: Owner): string {
  if (Buffer.byteLength(text) <= owner.settings.limits.resultBytes) return text;
  const output = new BoundedOutput(owner);
  output.add(owner.secrets.redact(text));
  return output.text;
}
