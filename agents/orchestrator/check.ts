import type { Outcome } from '../../shared/events.ts';
import type { Problem } from '../../shared/problems.ts';
import { runCommand } from '../harness/shell/run-command.ts';
import { prompt } from '../prompts.ts';
import { ranNoTests } from './evidence.ts';
import type { Worker } from './worker.ts';

const TRIES = 3;
const CHECK_MS = 30 * 60_000;

export interface Verdict {
  /** Why it failed: as a message to the agent, and as the problem that ends the turn. */
  fault?: { evidence: string; problem: Problem };
}

/** Gives nothing if it was stopped. */
export type Judge = () => Promise<Verdict | undefined>;

/** The work counts as done only when the user's check passes. A failure goes back to the agent with its output. */
export async function workUntilChecked(
  judge: Judge,
  worker: Worker,
  first = (): Promise<Outcome> => worker.work(),
  tries = TRIES,
): Promise<Outcome> {
  for (let tried = 1; ; tried++) {
    const outcome = await (tried === 1 ? first() : worker.work());
    if (outcome.status !== 'done') return outcome;
    const verdict = await judge();
    if (!verdict) return { ...outcome, status: 'stopped' };
    if (!verdict.fault) return worker.deliverMail() ? workUntilChecked(judge, worker, undefined, tries) : outcome;
    const { evidence, problem } = verdict.fault;
    if (tried === tries)
      return { ...outcome, status: 'failed', problem: { ...problem, params: { ...problem.params, times: tries } } };
    worker.tell(evidence);
  }
}

export async function judgeByCommand(command: string, worker: Worker): Promise<Verdict | undefined> {
  const { signal } = worker;
  const result = await runCheck(command, worker).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!result || signal.aborted) return undefined;

  const { exitCode, notes } = result;
  const output = [result.output, ...notes.map((note) => `[${note}]`)].filter(Boolean).join('\n');
  const isEmpty = exitCode === 0 && ranNoTests(output);
  const passed = exitCode === 0 && !isEmpty;
  worker.caller.record({ type: 'check.ended', command, exitCode, passed, output });
  if (passed) return {};
  const verdict = isEmpty
    ? 'It ran no tests, which is not a pass'
    : exitCode === null
      ? 'It was stopped before its end'
      : `Its exit code was ${exitCode}`;
  return {
    fault: {
      evidence: prompt('prompts/check-failed', { command, verdict, output }),
      problem: { code: isEmpty ? 'checkRanNoTests' : 'checkFailed', params: { command } },
    },
  };
}

/** The command is the user's own, so it has the whole workspace whatever the agent is confined to. */
function runCheck(command: string, worker: Worker): ReturnType<typeof runCommand> {
  const { caller } = worker;
  const definition = { ...caller.definition, readOnly: false, writes: undefined, workingDir: undefined };
  const signal = AbortSignal.any([worker.signal, AbortSignal.timeout(CHECK_MS)]);
  return worker.supervisor.changing([], () =>
    runCommand(command, { ...caller, definition, cwd: caller.workspace }, { signal }),
  );
}
