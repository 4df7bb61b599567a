import { ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { Display } from '../desktop/display.ts';
import { GuestHandover, Handovers } from '../desktop/handovers.ts';
import { takeHold } from '../desktop/hold.ts';
import { Takeover } from '../desktop/takeover.ts';
import { failureOf, inEnglish } from '../harness/failure.ts';
import { type Report, type ToolContext, ToolError } from '../harness/tool.ts';
import { prompt } from '../prompts.ts';
import { describeView } from './describe.ts';
import { look, lookFor } from './look.ts';
import { asUntrusted, reply } from './reply.ts';
import type { Failure, Session } from './session.ts';
import { untilAborted } from '../harness/until-aborted.ts';

export const FAILURES_TO_ESCALATE = 3;

const describeFailure = ({ action, cause, landed }: Failure): string =>
  landed ? cause : `Could not ${action}: ${cause}`;

/** The latest goal that was stated, or else the last action itself. */
function goalOf(failures: Failure[]): string {
  const { action, expect } = failures.at(-1) ?? {};
  const goal = failures.findLast((failure) => failure.goal)?.goal ?? action;
  return expect ? `${goal}\nAfterwards the page should say: ${expect}` : `${goal}`;
}

async function displayFor({ chromium: { display } }: Session, context: ToolContext): Promise<Display> {
  if (!(display instanceof Display)) throw new ProblemError(display.code, display.params);
  if (!display.isPrivate) await context.authorize({ kind: 'desktop' });
  return display;
}

/** Lends the page to the desktop agent until it reports. */
async function handOver(failures: Failure[], session: Session, context: ToolContext): Promise<Report> {
  const { agentId, callId, signal } = context;
  const display = await displayFor(session, context);
  // An agent that has `computer` too may itself be holding the user's desktop.
  await context.resources.job[Symbol.asyncDispose]();
  await using hold = await takeHold(display, context);
  await using takeover = new Takeover(session, display);
  const { text, images } = await untilAborted(takeover.run({ action: 'screenshot' }, hold, context), signal);
  const url = session.passwords.hide((await session.page()).url());
  context.record({ type: 'browser.escalated', agentId, callId, url, failures: failures.map(describeFailure) });

  const attempts = failures.map(
    (failure) => `${describeFailure(failure)} (${failure.landed ? 'landed' : 'did not land'})`,
  );
  const handovers = context.resources.run.get(Handovers);
  handovers.set(agentId, { run: (input, caller) => takeover.run(input, hold, caller) });
  try {
    return await context.delegate({
      agent: 'desktop',
      escalation: true,
      prompt: prompt('prompts/escalation', {
        goal: goalOf(failures),
        failures: asUntrusted([url, ...attempts]),
        screenshot: text,
      }),
      images,
    });
  } finally {
    handovers.delete(agentId);
  }
}

/** A guest has a model of its own, so it gets the screenshot and takes over itself. */
async function unlockForGuest(third: string, session: Session, context: ToolContext): Promise<ToolResult> {
  const handover = context.resources.job.get(GuestHandover);
  await handover.begin(new Takeover(session, await displayFor(session, context)));
  const shot = await untilAborted(handover.run({ action: 'screenshot' }, context), context.signal);
  const failure = failureOf(
    new ToolError(
      `${third}, so \`computer\` is unlocked for this page.`,
      'Go on with it from the screenshot, which also shows what the failed actions did.',
    ),
  );
  return { ...shot, ...failure, text: `${failure.text}\n${shot.text}` };
}

/** Why the page could not be handed over, if that is what `error` says. */
async function obstacleTo(error: unknown): Promise<ToolError | undefined> {
  if (error instanceof ToolError) return error.kind === 'refused' ? error : undefined;
  if (!(error instanceof ProblemError)) return undefined;
  return new ToolError(await inEnglish(error.problem), 'Find another way, or pass this on to the user.');
}

/** The third failure's result: the desktop agent's report, or why there can be none, and a fresh snapshot. */
export async function escalate(
  { cause, expect }: Failure,
  session: Session,
  context: ToolContext,
): Promise<ToolResult> {
  const third = `${cause} That was the third failure`;
  let report: Report;
  try {
    const failures = session.failures.splice(0);
    if (context.isGuest) return await unlockForGuest(third, session, context);
    report = await handOver(failures, session, context);
  } catch (error) {
    const obstacle = await obstacleTo(error);
    if (!obstacle) throw error;
    const lead = new ToolError(
      `${third}, but desktop control cannot take over. ${obstacle.message}`,
      obstacle.advice,
      obstacle.kind,
    );
    const snapshot = await look(session, context);
    const result = reply(session, snapshot, lead, describeView(snapshot));
    return error instanceof ProblemError ? { ...result, problem: error.problem } : result;
  }

  const { snapshot, met } = await lookFor(expect, session, context);
  const { status, text, problem } = report;
  const told = `${third}, so desktop control took over. Its report:\n${text || '(none)'}`;
  const verdict = expect ? `\n${JSON.stringify(expect)} is ${met ? 'now' : 'still not'} in the page's text.` : '';
  let lead: string | ToolError = told + verdict;
  if (status !== 'done') {
    const why = problem ? await inEnglish(problem) : status;
    lead = new ToolError(`${lead}\nIt did not finish: ${why}`, 'Go on from the page as it is, or report this.');
  } else if (!met) {
    lead = new ToolError(lead, 'Text that is drawn on a canvas never is; for that, go by the report.');
  }
  return { ...reply(session, snapshot, lead, describeView(snapshot)), problem };
}
