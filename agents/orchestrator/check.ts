import type { Outcome } from '../../shared/events.ts';
import type { Problem } from '../../shared/problems.ts';
import { runCommand } from '../harness/shell/run-command.ts';
import { prompt } from '../prompts.ts';
import { ranNoTests } from './evidence.ts';
import type { Worker } from './worker.ts';

const TRIES = 3;
const CHECK_MS = 30 * 60_000;

/** The work counts as done only when the user's command passes. A failure goes back to the agent with its output. */
export async function workUntilChecked(
  command: string,
  worker: Worker,
  first = (): Promise<Outcome> => worker.work(),
): Promise<Outcome> {
  const { signal } = worker;
  for (let tries = 1; ; tries++) {
    const outcome = await (tries === 1 ? first() : worker.work());
    if (outcome.status !== 'done') return outcome;
    const result = await runCheck(command, worker).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!result || signal.aborted) return { ...outcome, status: 'stopped' };

    const { exitCode, notes } = result;
    const output = [result.output, ...notes.map((note) => `[${note}]`)].filter(Boolean).join('\n');
    const isEmpty = exitCode === 0 && ranNoTests(output);
    const passed = exitCode === 0 && !isEmpty;
    worker.caller.record({ type: 'check.ended', command, exitCode, passed, output });
    if (passed) return worker.deliverMail() ? workUntilChecked(command, worker) : outcome;
    const problem: Problem = { code: isEmpty ? 'checkRanNoTests' : 'checkFailed', params: { command, times: TRIES } };
    if (tries === TRIES) return { ...outcome, status: 'failed', problem };
    const verdict = isEmpty
      ? 'It ran no tests, which is not a pass'
      : exitCode === null
        ? 'It was stopped before its end'
        : `Its exit code was ${exitCode}`;
    worker.tell(prompt('prompts/check-failed', { command, verdict, output }));
  }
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
