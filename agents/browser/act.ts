// One DOM action from start to end, and the rules by which it counts towards the escalation.
import type { Frame, Page } from 'playwright';
import type { ToolResult } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import type { Deed } from './deeds.ts';
import { differ } from './describe.ts';
import { escalate, FAILURES_TO_ESCALATE } from './escalation.ts';
import { authorizeFrames, authorizePage, focusedFields } from './guard.ts';
import { idOfFrame } from './in-page.ts';
import { type BrowserInput, levelOf, onlyTypes } from './input.ts';
import { look, lookFor } from './look.ts';
import { replyWithChange, replyWithDialog } from './reply.ts';
import { authorizePress, withoutSecrets } from './secret-input.ts';
import type { Failure, Session } from './session.ts';
import type { Snapshot } from './snapshot.ts';
import { describeWanted, findTarget, Obstacle, type Target } from './targets.ts';
import { poll } from './waiting.ts';

/** For an answer that comes unannounced, as over a WebSocket. */
const GRACE_MS = 100;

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
  session.recorder.hasEscalated = count >= FAILURES_TO_ESCALATE;
  if (count >= FAILURES_TO_ESCALATE) return escalate(failure, session, context);
  const again = session.failures.some(({ goal }) => goal) ? 'try again' : 'try again with a `goal`';
  return failed(
    `Failure ${count} of ${FAILURES_TO_ESCALATE}. Try another way, or ${again} until desktop control takes over.`,
  );
}

const withInner = (frame: Frame): Frame[] => [frame, ...frame.childFrames().flatMap(withInner)];

/** A press on a frame's own element lands on whatever is inside it. */
async function framesBehind({ handle: { frame, id, role } }: Target): Promise<Frame[]> {
  const children = role === 'frame' ? frame.childFrames() : [];
  const ids = await Promise.all(children.map(idOfFrame));
  return children.filter((_, at) => ids[at] === id || ids[at] === undefined).flatMap(withInner);
}

/** The frames that an action reaches. One with no target goes to whichever has the focus. */
async function framesReached(page: Page, targets: Target[], session: Session): Promise<Frame[]> {
  if (targets.length > 0 || page.frames().length === 1) return targets.map(({ handle }) => handle.frame);
  return (await focusedFields(page, session)).map(({ frame }) => frame);
}

/** The page once the action has had its effect. One that shows none yet is given a little longer. */
async function outcomeOf(
  before: Snapshot | undefined,
  target: Target | undefined,
  session: Session,
  context: ToolContext,
): Promise<Snapshot> {
  const first = await look(session, context);
  if (!before || differ(before, first, target?.handle)) return first;
  if (session.hasTimers) {
    await session.dialogs.unlessOneOpens(() => session.settle(first.page, target?.handle.frame, true));
    return look(session, context);
  }
  if (differ(before, first) || session.journal.notes.peek().length > 0) return first;
  await poll(GRACE_MS, async () => differ(before, await look(session, context)));
  return session.latest ?? first;
}

export async function act(
  deed: Deed,
  input: BrowserInput,
  session: Session,
  context: ToolContext,
): Promise<ToolResult> {
  const { goal, expect } = input;
  session.journal.beginAction();
  // What the page did by itself since the last look must not pass for this action's effect, and so reset the count.
  const before = session.failures.length > 0 ? await look(session, context) : session.latest;
  const wanted = deed.aimsAt(input);
  const targets: Target[] = [];
  let action = deed.describe(withoutSecrets(input, wanted), wanted.map(describeWanted));
  let remark: string | void;
  try {
    for (const each of wanted) targets.push(await findTarget(each, session, context));
    session.facts.targets = targets.map(({ label }) => label);
    const isSecretKey = await authorizePress(input, session, context);
    action = deed.describe(
      isSecretKey
        ? { ...input, key: 'a key' }
        : withoutSecrets(
            input,
            targets.map(({ handle }) => handle),
          ),
      session.facts.targets,
    );
    const page = await authorizePage(session, context, levelOf(input), action);
    const frames = await framesReached(page, targets, session);
    const behind = (await Promise.all(targets.map(framesBehind))).flat();
    await authorizeFrames([...frames, ...behind], context, levelOf(input), action);
    context.signal.throwIfAborted();
    const perform = (): Promise<string | void> => deed.perform({ input, targets, page, session, context });
    remark = await session.during({ accept: input.accept, frame: frames.at(-1) }, perform);
  } catch (error) {
    if (!(error instanceof Obstacle)) throw error;
    const failure = { action, goal, expect, cause: error.message, landed: false };
    return fail(failure, await look(session, context), session, context);
  }

  // The agent knows what it asked for, but not which element its words picked.
  const picked = targets.filter((_, at) => !wanted[at]?.ref).map(({ label }) => label);
  const done = [picked.length > 0 ? `Done, on ${picked.join(', ')}.` : 'Done.', remark].filter(Boolean).join(' ');
  if (session.dialog) return replyWithDialog(session, done);
  const { snapshot, met } = expect?.trim()
    ? await lookFor(expect, session, context, { onlyTyped: onlyTypes(input) })
    : { snapshot: await outcomeOf(before, targets.at(-1), session, context), met: true };
  if (!met) {
    const cause = `Did ${action}, but ${JSON.stringify(expect)} did not appear.`;
    return fail({ action, goal, expect, cause, landed: true }, snapshot, session, context);
  }
  if (expect?.trim() || (before && differ(before, snapshot))) session.failures = [];
  return replyWithChange(session, snapshot, done);
}
