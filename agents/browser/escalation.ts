import { ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { Display } from '../desktop/display.ts';
import { Takeover, Takeovers } from '../desktop/takeover.ts';
import { inEnglish } from '../harness/failure.ts';
import { type Report, type ToolContext, ToolError } from '../harness/tool.ts';
import { prompt } from '../prompts.ts';
import { describeView } from './describe.ts';
import { authorizePage } from './guard.ts';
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

/** Lends the page to the desktop agent until it reports. */
async function handOver(
  failures: Failure[],
  session: Session,
  display: Display,
  context: ToolContext,
): Promise<Report> {
  const { agentId, callId, signal } = context;
  await using takeover = new Takeover(session, display);
  const url = (await authorizePage(session, context)).url();
  const { png, width, height } = await untilAborted(takeover.screenshot(), signal);
  context.record({ type: 'browser.escalated', agentId, callId, url, failures: failures.map(describeFailure) });

  const attempts = failures.map(
    (failure) => `${describeFailure(failure)} (${failure.landed ? 'landed' : 'did not land'})`,
  );
  const takeovers = context.resources.run.get(Takeovers);
  takeovers.set(agentId, takeover);
  try {
    return await context.delegate({
      agent: 'desktop',
      escalation: true,
      prompt: prompt('prompts/escalation', {
        goal: goalOf(failures),
        failures: asUntrusted([url, ...attempts]),
        width,
        height,
      }),
      images: [context.saveImage({ mediaType: 'image/png', bytes: png })],
    });
  } finally {
    takeovers.delete(agentId);
  }
}

async function takeTurn(failures: Failure[], session: Session, context: ToolContext): Promise<Report> {
  const { display } = session.chromium;
  if (!(display instanceof Display)) throw new ProblemError(display.code, display.params);
  if (!display.isPrivate) await context.authorize({ kind: 'desktop' });
  using _turn = await context.untimed(() => display.waitForTurn(context.signal));
  return await handOver(failures, session, display, context);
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
    report = await takeTurn(session.failures.splice(0), session, context);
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
