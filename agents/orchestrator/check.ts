import type { Outcome } from '../../shared/events.ts';
import { runCommand } from '../harness/shell/run-command.ts';
import { prompt } from '../prompts.ts';
import type { Worker } from './worker.ts';

const TRIES = 3;
const CHECK_MS = 30 * 60_000;

/** The work counts as done only when the user's command passes. A failure goes back to the agent with its output. */
export async function workUntilChecked(
  command: string,
  work: () => Promise<Outcome>,
  worker: Worker,
): Promise<Outcome> {
  const { caller, signal } = worker;
  for (let tries = 1; ; tries++) {
    const outcome = await work();
    if (outcome.status !== 'done') return outcome;
    if (signal.aborted) return { ...outcome, status: 'stopped' };

    const limited = AbortSignal.any([signal, AbortSignal.timeout(CHECK_MS)]);
    const { exitCode, output } = await runCommand(command, { ...caller, cwd: caller.workspace }, { signal: limited });
    if (signal.aborted) return { ...outcome, status: 'stopped' };
    caller.record({ type: 'check.ended', command, exitCode, output });
    if (exitCode === 0) {
      if (worker.deliverMail()) return workUntilChecked(command, work, worker);
      return outcome;
    }
    if (tries === TRIES)
      return { ...outcome, status: 'failed', problem: { code: 'checkFailed', params: { command, times: TRIES } } };
    worker.tell(prompt('prompts/check-failed', { command, exitCode: exitCode ?? 'none: it ran out of time', output }));
  }
}
