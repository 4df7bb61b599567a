import type { Page } from 'playwright';
import { messageOf } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { untilAborted } from '../harness/until-aborted.ts';

const HIDDEN = '[hidden]';
/** Hiding anything shorter would mangle ordinary text. */
const SHORTEST = 4;
const READ_MS = 1000;

/** As it is, and as it would stand in JSON, an address or a form's body. */
const spellingsOf = (password: string): string[] => [
  password,
  JSON.stringify(password).slice(1, -1),
  encodeURIComponent(password.toWellFormed()),
  new URLSearchParams({ '': password }).toString().slice(1),
];

/** What a person has typed into password fields. It stays in memory, to be kept out of what the agent is told. */
export class Passwords {
  #spellings: string[] = [];

  async learnFrom(page: Page): Promise<void> {
    const readings = page.frames().map(async (frame) => {
      const fields = frame.locator('input[type=password]');
      const values = await fields.evaluateAll((all) => all.map((field) => String(Reflect.get(field, 'value'))));
      const found = values.filter(({ length }) => length >= SHORTEST).flatMap(spellingsOf);
      // Longest first, since one may be the start of another.
      this.#spellings = [...new Set([...this.#spellings, ...found])].toSorted((a, b) => b.length - a.length);
    });
    // A frame that has not loaded never answers.
    await untilAborted(Promise.allSettled(readings), AbortSignal.timeout(READ_MS)).catch(() => {});
  }

  async hiddenIn(call: () => Promise<ToolResult>): Promise<ToolResult> {
    const result = await call().catch((error: unknown) => {
      const message = this.#hide(messageOf(error));
      if (error instanceof Error && message !== error.message) error.message = message;
      throw error;
    });
    if (this.#spellings.length === 0) return result;
    const hideValue = (key: string, value: unknown): unknown =>
      typeof value === 'string' && key !== 'kind' ? this.#hide(value) : value;
    const view = result.view && JSON.parse(JSON.stringify(result.view, hideValue));
    return { ...result, text: this.#hide(result.text), view };
  }

  #hide(text: string): string {
    return this.#spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  }
}
