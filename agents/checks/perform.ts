// One step of a check, done by the code that does an agent's actions.
import type { Locator, Step } from '../../shared/checks.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { BrowserInput } from '../browser/input.ts';
import { look, lookFor } from '../browser/look.ts';
import { runBrowser } from '../browser/run.ts';
import { says } from '../browser/says.ts';
import type { Session } from '../browser/session.ts';
import { describeWanted } from '../browser/targets.ts';
import { poll } from '../browser/waiting.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { matchesOf } from './locators.ts';
import { actionOf } from './schema.ts';

/** Longer than an agent waits: nobody is there to try again, and a build machine may be slow. */
export const PATIENCE_MS = 5000;

export const stepFailed = (cause: string): ToolError => new ToolError(cause, 'Mend the page, or the check.');

/** The call that an agent would make, less its refs. Nothing for an assertion, or a desktop step. */
export function callFor(step: Step): BrowserInput | undefined {
  const action = actionOf(step);
  if (!action || action === 'desktop') return undefined;
  const { open: url, text, submit, mouse, path, press: key, scroll: direction, tab: index } = step;
  const [width, height] = step.resize ?? [];
  const accept = step.dialog ? step.dialog === 'accept' : step.accept;
  const rest = { url, text, submit, mouse, path, key, direction, index, width, height, accept };
  return { action: action === 'go' ? (step.go ?? 'reload') : action, ...rest };
}

async function refOf(
  locator: Locator | undefined,
  session: Session,
  context: ToolContext,
): Promise<string | undefined> {
  if (!locator) return undefined;
  const { role, name, row, position } = locator;
  let count = 0;
  const search = async (): Promise<string | undefined> => {
    const matches = matchesOf(await look(session, context, { whole: true, seek: role ? undefined : name }), locator);
    count = matches.length;
    const handle = position ? matches[position - 1] : count === 1 && matches[0];
    return handle ? session.refs.refOf(handle) : undefined;
  };
  const ref = await poll(PATIENCE_MS, search, context.signal);
  if (ref) return ref;
  const what = `${describeWanted(locator)}${row ? ` in a row with ${JSON.stringify(row)}` : ''}`;
  if (count === 0) throw stepFailed(`There is no ${what}.`);
  throw stepFailed(
    `${what} matches ${count}, ${position ? `and not ${position}` : 'so it needs a row or a position'}.`,
  );
}

export async function perform(
  step: Step,
  call: BrowserInput,
  session: Session,
  context: ToolContext,
): Promise<ToolResult> {
  const target =
    step.click ?? step.hover ?? step.type ?? step.select ?? step.drag ?? step.upload ?? step.download ?? step.in;
  const refs = { ref: await refOf(target, session, context), to: await refOf(step.to, session, context) };
  return runBrowser({ ...call, ...refs }, context);
}

/** `reply` is that of the step's own action, which has already told of any alert. */
export async function verify(
  { expect, gone, type, submit }: Step,
  reply: string,
  session: Session,
  context: ToolContext,
): Promise<void> {
  const holds = async (text: string, isGone: boolean): Promise<boolean> =>
    (await lookFor(text, session, context, { ms: PATIENCE_MS, gone: isGone, onlyTyped: type && !submit })).met;
  const notes = reply.match(/^Note: .*/gm)?.join(' ') ?? '';
  if (expect && !says(notes, expect) && !(await holds(expect, false)))
    throw stepFailed(`${JSON.stringify(expect)} did not appear.`);
  if (gone && !(await holds(gone, true))) throw stepFailed(`${JSON.stringify(gone)} is still there.`);
}
