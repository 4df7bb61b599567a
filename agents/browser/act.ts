// One DOM action from start to end, and the rules by which it counts towards the escalation.
import type { Page } from 'playwright';
import type { ToolResult } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { describeChange, describeView, differ } from './describe.ts';
import { escalate, FAILURES_TO_ESCALATE } from './escalation.ts';
import { click, Obstacle, press, type } from './gestures.ts';
import { authorizePage } from './guard.ts';
import { type BrowserInput, levelOf } from './input.ts';
import { look, lookFor } from './look.ts';
import { reply } from './reply.ts';
import type { Failure, Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import { type Target, targetByRef, targetByText } from './targets.ts';
import { clip } from './text.ts';
import { poll } from './waiting.ts';

/** How long a target that is named by its text gets to appear. */
const APPEAR_MS = 700;

function describeAction({ action, ref, text = '', key, submit }: BrowserInput, target?: Target): string {
  const quoted = JSON.stringify(clip(text, 200));
  if (action === 'press') return `press ${key}`;
  if (action === 'click') return `click ${target?.label ?? (ref || quoted)}`;
  return `type ${quoted} into ${target?.label ?? ref}${submit ? ' and submit' : ''}`;
}

async function findTarget(
  input: BrowserInput,
  snapshot: Snapshot,
  session: Session,
  context: ToolContext,
): Promise<Target> {
  const { ref, text = '' } = input;
  if (ref || input.action === 'type') {
    const target = targetByRef(snapshot, ref ?? '');
    if (target) return target;
    throw new Obstacle(`${ref} is not on the page.`);
  }
  const target =
    (await targetByText(snapshot, text)) ??
    (await poll(APPEAR_MS, async () => targetByText(await look(session, context), text)));
  if (target) return target;
  const hint = snapshot.controls.some(({ role }) => role === 'canvas') ? '; it may be drawn on the canvas' : '';
  throw new Obstacle(`No element has the text ${JSON.stringify(clip(text, 200))}${hint}.`);
}

function perform(input: BrowserInput, page: Page, target: Target | undefined, signal: AbortSignal): Promise<void> {
  if (!target) return press(page, input.key ?? '');
  return input.action === 'type'
    ? type(target, input.text ?? '', input.submit ?? false, signal)
    : click(target, signal);
}

function replyWithChange(session: Session, snapshot: Snapshot, lead: string | ToolError): ToolResult {
  const { told } = session;
  return reply(session, snapshot, lead, told ? describeChange(told, snapshot) : describeView(snapshot));
}

async function fail(failure: Failure, snapshot: Snapshot, session: Session, context: ToolContext): Promise<ToolResult> {
  const failed = (advice: string): ToolResult =>
    replyWithChange(session, snapshot, new ToolError(failure.cause, advice));
  // A mouse is no help on a page that is not there.
  if (snapshot.url === 'about:blank' && snapshot.lines.length === 0) return failed('No page is open; open one.');
  if (snapshot.url.startsWith('chrome-error:') || session.journal.serverIsDown) {
    return failed('A server does not answer; check that it is running, then open the page again.');
  }
  session.failures.push(failure);
  const count = session.failures.length;
  if (count >= FAILURES_TO_ESCALATE) return escalate(failure, session, context);
  const again = session.failures.some(({ goal }) => goal) ? 'try again' : 'try again with a `goal`';
  return failed(
    `Failure ${count} of ${FAILURES_TO_ESCALATE}. Try another way, or ${again} until desktop control takes over.`,
  );
}

/** Clicks, types or presses a key. */
export async function act(input: BrowserInput, session: Session, context: ToolContext): Promise<ToolResult> {
  const { goal, expect } = input;
  session.journal.beginAction();
  const before = await look(session, context);
  let action = describeAction(input);
  try {
    const target = input.action === 'press' ? undefined : await findTarget(input, before, session, context);
    action = describeAction(input, target);
    const page = await authorizePage(session, context, levelOf(input), action);
    context.signal.throwIfAborted();
    await session.during(input, () => perform(input, page, target, context.signal));
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    const failure = { action, goal, expect, cause: error.message, landed: false };
    return fail(failure, await look(session, context), session, context);
  }

  const { snapshot, met } = await lookFor(expect, session, context);
  if (!met) {
    const cause = `Did ${action}, but ${JSON.stringify(expect)} did not appear.`;
    return fail({ action, goal, expect, cause, landed: true }, snapshot, session, context);
  }
  if (expect?.trim() || differ(before, snapshot)) session.failures = [];
  return replyWithChange(session, snapshot, `Did ${action}.`);
}
