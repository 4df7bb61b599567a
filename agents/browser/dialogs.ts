import type { Dialog } from 'playwright';
import { ToolError } from '../harness/tool.ts';
import type { Journal } from './journal.ts';
import { clip } from './text.ts';

/** The page stands still until its question is answered. */
export class DialogOpen extends ToolError {
  constructor() {
    super('The page is waiting for the answer to a dialog.', 'Give it with `dialog` and `accept`.');
  }
}

/** A session's alerts, confirms and prompts. One that asks something stays open until the agent answers it. */
export class Dialogs {
  open: Dialog | undefined;
  /** What the action under way has said to answer. */
  answer: boolean | undefined;
  readonly #journal: Journal;
  readonly #waiting = new Set<(error: DialogOpen) => void>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  static describe = (dialog: Dialog): string => `The ${dialog.type()} dialog "${clip(dialog.message(), 200)}"`;

  receive(dialog: Dialog, isInCurrentTab: boolean): void {
    const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
    const accepts = asks ? isInCurrentTab && this.answer : true;
    if (accepts !== undefined) return void this.close(dialog, accepts);
    this.open = dialog;
    for (const interrupt of this.#waiting) interrupt(new DialogOpen());
  }

  /** It may also have been answered by mouse. */
  forget(dialog: Dialog): void {
    if (dialog === this.open) this.open = undefined;
  }

  async close(dialog: Dialog, accepts: boolean, text = dialog.defaultValue()): Promise<void> {
    this.forget(dialog);
    if (dialog.type() !== 'beforeunload')
      this.#journal.notes.add(`${Dialogs.describe(dialog)} was ${accepts ? 'accepted' : 'cancelled'}.`);
    // It fails if the dialog has gone with its page, or was answered by mouse.
    await (accepts ? dialog.accept(text) : dialog.dismiss()).catch(() => {});
  }

  /** Whatever talks to a page would hang for as long as a dialog is open. */
  async unlessOneOpens<T>(work: () => Promise<T>): Promise<T> {
    if (this.open) throw new DialogOpen();
    const { promise, reject } = Promise.withResolvers<never>();
    this.#waiting.add(reject);
    return Promise.race([work(), promise]).finally(() => this.#waiting.delete(reject));
  }
}
