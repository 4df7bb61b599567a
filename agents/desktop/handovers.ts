import type { Page } from 'playwright';
import type { ToolResult } from '../../shared/results.ts';
import type { ToolContext } from '../harness/tool.ts';
import { type Hold, takeHold } from './hold.ts';
import type { ComputerInput } from './input.ts';
import type { Takeover } from './takeover.ts';

/** Cadre cannot tell when a guest has finished, so it takes the display back after this long without a call. */
const GUEST_IDLE_MS = 15_000;

/** A page that has been handed over to desktop control. */
export interface Handover {
  run(input: ComputerInput, context: ToolContext): Promise<ToolResult>;
}

/** The escalations under way in a run, by the id of the agent whose page it is. */
export class Handovers extends Map<string, Handover> implements AsyncDisposable {
  async [Symbol.asyncDispose](): Promise<void> {
    this.clear();
  }
}

/** The page that a guest may work with `computer`, from its third failure until the page moves on by other means. */
export class GuestHandover implements Handover, AsyncDisposable {
  #takeover: Takeover | undefined;
  #left: { page: Page; url: string } | undefined;
  #hold: Hold | undefined;
  #idle: NodeJS.Timeout | undefined;
  #releasing: Promise<unknown> = Promise.resolve();

  async begin(takeover: Takeover): Promise<void> {
    await this[Symbol.asyncDispose]();
    this.#takeover = takeover;
  }

  async isOpen(): Promise<boolean> {
    const { page, url } = this.#left ?? {};
    const isThere = page && !page.isClosed() && page.url() === url && page === (await this.#takeover?.session.page());
    if (!isThere) await this[Symbol.asyncDispose]();
    return Boolean(isThere);
  }

  async run(input: ComputerInput, context: ToolContext): Promise<ToolResult> {
    const takeover = this.#takeover;
    if (!takeover) throw new Error('No page has been handed over.');
    clearTimeout(this.#idle);
    await this.#releasing;
    if (!takeover.display.isPrivate) await context.authorize({ kind: 'desktop' });
    this.#hold ??= await takeHold(takeover.display, context);
    try {
      return await takeover.run(input, this.#hold, context);
    } finally {
      this.#idle = setTimeout(() => this.#release(), GUEST_IDLE_MS).unref();
      const page = takeover.session.tabs.length > 0 ? await takeover.session.page() : undefined;
      this.#left = page && { page, url: page.url() };
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _takeover = this.#takeover;
    this.#takeover = undefined;
    this.#left = undefined;
    this.#release();
    await this.#releasing;
  }

  #release(): void {
    clearTimeout(this.#idle);
    this.#releasing = Promise.allSettled([this.#releasing, this.#hold?.[Symbol.asyncDispose]()]);
    this.#hold = undefined;
  }
}
