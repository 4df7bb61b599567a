import type { Page } from 'playwright';
import type { PageInput } from '../../shared/pages.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { learnPasswords } from './live-passwords.ts';
import type { Session } from './session.ts';

/** So that a page that hangs can still be handed back. */
const INPUT_MS = 3000;
const ARRIVED = { waitUntil: 'commit' } as const;

type Direct = Exclude<PageInput, { kind: 'dialog' }>;

const writes = (input: Direct): boolean =>
  input.kind === 'text' || (input.kind === 'key' && input.down && /^(.|Backspace|Delete)$/u.test(input.key));

/** Whether a form may be sent, or a field be left or unmasked. */
const movesOn = (input: Direct): boolean =>
  input.kind === 'key' ? input.down && /^(Enter|Tab)$/.test(input.key) : !/^(move|wheel|text)$/.test(input.kind);

/** A person's mouse and keys on an agent's page. */
export class Hand {
  /** How many inputs may have changed the page. */
  inputs = 0;
  readonly #session: Session;
  #hold?: PromiseWithResolvers<void> & { inputsBefore: number };
  #queue: Promise<unknown> = Promise.resolve();
  #hasWritten = false;
  /** The way to let go of each key and button that is down. */
  readonly #pressed = new Map<string, () => Promise<void>>();

  constructor(session: Session) {
    this.#session = session;
  }

  get isHolding(): boolean {
    return this.#hold !== undefined;
  }

  get handedBack(): Promise<void> {
    return this.#hold?.promise ?? Promise.resolve();
  }

  takeOver(): void {
    this.#hold ??= { ...Promise.withResolvers(), inputsBefore: this.inputs };
  }

  async handBack(): Promise<void> {
    await this.send({ kind: 'release' });
    const session = this.#session;
    if (this.#hold && this.inputs > this.#hold.inputsBefore) {
      // They may hold what was typed, in any encoding. Errors stay, since the person may be showing a bug.
      session.journal.logged.length = 0;
      session.journal.requests.length = 0;
      session.failures = [];
    }
    this.#hold?.resolve();
    this.#hold = undefined;
  }

  async send(input: PageInput): Promise<void> {
    const { dialog, dialogs } = this.#session;
    if (input.kind === 'dialog') {
      if (!dialog) return;
      this.inputs++;
      return dialogs.close(dialog, input.accept, input.text);
    }
    // As in any browser, input is lost on a page that is closing or has stopped to ask something.
    this.#queue = this.#queue
      .then(() => untilAborted(this.#deliver(input), AbortSignal.timeout(INPUT_MS)))
      .catch(() => {});
    await this.#queue;
  }

  async #deliver(input: Direct): Promise<void> {
    const session = this.#session;
    const page = session.current;
    if (!this.isHolding || !page) return;
    await session.dialogs.unlessOneOpens(async () => {
      if (this.#hasWritten && movesOn(input)) {
        await learnPasswords(page, session.passwords);
        this.#hasWritten = false;
      }
      this.#hasWritten ||= writes(input);
      if (input.kind !== 'move' && input.kind !== 'release') this.inputs++;
      await this.#perform(input, page);
    });
  }

  async #perform(input: Direct, page: Page): Promise<unknown> {
    const { mouse, keyboard } = page;
    if ('x' in input) {
      const { width = 0, height = 0 } = page.viewportSize() ?? {};
      await mouse.move(input.x * width, input.y * height);
    }
    switch (input.kind) {
      case 'move':
        return undefined;
      case 'button': {
        const how = { button: input.button, clickCount: input.clicks };
        if (!input.down) return this.#letGo(input.button);
        this.#pressed.set(input.button, () => mouse.up(how));
        return mouse.down(how);
      }
      case 'wheel':
        return mouse.wheel(input.deltaX, input.deltaY);
      case 'key':
        // Shift may come or go while a letter is down.
        if (!input.down) return this.#letGo(`key ${input.key.toLowerCase()}`);
        this.#pressed.set(`key ${input.key.toLowerCase()}`, () => keyboard.up(input.key));
        return keyboard.down(input.key);
      case 'text':
        return keyboard.insertText(input.text);
      case 'release':
        return Promise.allSettled([...this.#pressed.keys()].map((name) => this.#letGo(name)));
      case 'back':
        return page.goBack(ARRIVED);
      case 'reload':
        return page.reload(ARRIVED);
    }
  }

  async #letGo(name: string): Promise<void> {
    const release = this.#pressed.get(name);
    this.#pressed.delete(name);
    await release?.();
  }
}
