import { z } from 'zod';
import type { CheckFailure, Step } from '../../shared/checks.ts';
import type { Access } from '../../shared/requests.ts';
import type { ToolResult } from '../../shared/results.ts';
import { BLANK_HOST } from '../browser/address.ts';
import { authorizePage } from '../browser/guard.ts';
import { type Session, Sessions } from '../browser/session.ts';
import { poll } from '../browser/waiting.ts';
import { type Caller, defineTool, type ToolContext } from '../harness/tool.ts';
import { browserTool } from '../tools/browser.ts';
import { callFor, PATIENCE_MS, perform, stepFailed, verify } from './perform.ts';
import { levelOfDesktop, performOnPixels } from './pixels.ts';

const SCREENSHOT_MS = 5000;
const MOST_CONSOLE_LINES = 20;

function accessOf(step: Step, caller: Caller): Access[] {
  const call = callFor(step);
  if (call) return browserTool.access(call, caller);
  return [{ kind: 'page', host: BLANK_HOST, level: step.desktop ? levelOfDesktop(step) : 'observe' }];
}

/** Takes the steps of one check as the calls of a tool, so that the harness decides on each as it does for an agent. */
export class Replayer {
  readonly tool = defineTool({
    name: 'browser',
    input: z.custom<Step>(),
    access: accessOf,
    run: (step, context) => this.#run(step, context),
  });
  readonly #needsPictures: boolean;
  readonly #errors: string[] = [];
  #session: Session | undefined;
  /** The page before the latest run of desktop steps. */
  #picture: Buffer | undefined;
  #wasDesktop = false;

  constructor(steps: Step[]) {
    this.#needsPictures = steps.some(({ redrawn }) => redrawn);
  }

  /** All that the console has complained of so far. */
  errors(): string[] {
    this.#errors.push(...(this.#session?.journal.errors.take() ?? []));
    return [...new Set(this.#errors)];
  }

  async evidence(): Promise<Omit<CheckFailure, 'cause'>> {
    const session = this.#session;
    const page = session?.tabs.length ? await session.page() : undefined;
    const others = session?.journal.logged.filter((line) => !line.startsWith('error')) ?? [];
    const blocked = session?.journal.requests.filter(({ outcome }) => outcome === 'blocked') ?? [];
    const lines = [
      ...others.slice(-MOST_CONSOLE_LINES),
      ...blocked.map(({ request }) => `blocked: ${request.url()}`),
      ...this.errors().map((error) => `error: ${error}`),
    ];
    return {
      url: page?.url(),
      console: lines.slice(-2 * MOST_CONSOLE_LINES),
      screenshot: session?.dialog
        ? undefined
        : await page?.screenshot({ timeout: SCREENSHOT_MS }).catch(() => undefined),
    };
  }

  async #run(step: Step, context: ToolContext): Promise<ToolResult> {
    const session = await context.resources.run.get(Sessions).of(context);
    this.#session = session;
    const capture = async (): Promise<Buffer> => (await authorizePage(session, context)).screenshot();
    if (step.desktop && !this.#wasDesktop && this.#needsPictures) this.#picture = await capture();
    this.#wasDesktop = step.desktop !== undefined;

    const call = callFor(step);
    const result = call ? await perform(step, call, session, context) : { text: '' };
    if (result.view?.kind === 'page') this.#errors.push(...result.view.consoleErrors);
    if (result.failure) return result;
    if (step.desktop) await performOnPixels(step, session, context);

    await verify(step, result.text, session, context);
    const isRedrawn = async (): Promise<boolean> => !this.#picture?.equals(await capture());
    if (step.redrawn && !(await poll(PATIENCE_MS, isRedrawn, context.signal)))
      throw stepFailed('The page looks as it did before the desktop steps.');
    return { text: '' };
  }
}
