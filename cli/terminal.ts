import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from 'node:readline';
import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

export const paint = (style: Style, text: string): string => styleText(style, text, { stream: process.stderr });

/** Standard error as a log with, on a terminal, one live line beneath it on which the user can type. */
export class Terminal {
  #input?: Interface;

  /** Shows the live line from now on. */
  listen(onLine: (line: string) => void, onEnd: () => void): void {
    this.#input = createInterface({ input: process.stdin, output: process.stderr, prompt: '' })
      .on('line', onLine)
      // In raw mode Ctrl+C arrives as a key and not as a signal.
      .on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
      .on('close', () => {
        this.#input = undefined;
        onEnd();
      });
  }

  /** Puts `text` in place of what has been typed so far, and returns that. */
  swapTyped(text: string): string {
    const typed = this.#input?.line ?? '';
    for (const name of ['e', 'u']) this.#input?.write(null, { ctrl: true, name });
    this.#input?.write(text);
    return typed;
  }

  log(text: string): void {
    const rows = this.#erase();
    // Readline redraws from as many rows up as the line last took.
    process.stderr.write(`${text}\n${'\n'.repeat(rows)}`);
    this.#input?.prompt(true);
  }

  setLiveLine(text: string): void {
    if (!this.#input || this.#input.getPrompt() === text) return;
    this.#input.setPrompt(text);
    this.#input.prompt(true);
  }

  close(): void {
    this.#erase();
    this.#input?.close();
  }

  #erase(): number {
    if (!this.#input) return 0;
    const { rows } = this.#input.getCursorPos();
    moveCursor(process.stderr, 0, -rows);
    cursorTo(process.stderr, 0);
    clearScreenDown(process.stderr);
    return rows;
  }
}
