import type { CheckResult } from '../../../shared/checks.ts';
import type { ToolResult } from '../../../shared/results.ts';
import type { StepResult } from '../../../shared/teams/view.ts';
import { type CallTool, loadCheck, replayWith } from '../../checks/replay.ts';
import { Harness } from '../../harness/harness.ts';
import { runErrand, stopProcessesOf } from './errand.ts';
import type { StepJob } from './job.ts';

function accountOf(name: string, { failure, steps }: CheckResult): string {
  if (!failure) return `The browser check ${name} passed its ${steps} steps.`;
  const where = failure.step ? ` at step ${failure.step.number} (${failure.step.text})` : '';
  return [`The browser check ${name} failed${where}: ${failure.cause}`, failure.url, ...failure.console]
    .filter(Boolean)
    .join('\n');
}

/** Replayed within the run, so that it reaches the servers that earlier steps started in the run's sandbox. */
export async function runCheckStep(job: StepJob): Promise<StepResult> {
  const { stage, step } = job;
  const { services, workspace } = stage.run;
  const name = step.check ?? '';
  const check = await loadCheck(services, workspace, name);
  return runErrand(job, {
    name: 'browser',
    input: { action: 'check', text: name },
    login: check.login,
    needsSeat: true,
    async perform(_make, supervisor, { id: callId }) {
      const { caller, signal } = supervisor;
      const { agentId } = caller;
      // Its steps may hold passwords, so only the whole is on record. It has no model to hand a page over to.
      const unrecorded = { ...supervisor, caller: { ...caller, isGuest: true as const, record: () => {} } };
      const callWith: CallTool = (tool, input) =>
        new Harness({ ...unrecorded, tools: [tool] }).callTool({
          id: callId,
          name: tool.name,
          arguments: JSON.stringify(input),
        });

      caller.record({ type: 'tool.started', agentId, callId });
      const replayed = await replayWith(check, { workspace, name, env: services.env }, callWith).finally(() =>
        stopProcessesOf(stage, [agentId]),
      );
      if (signal.aborted) return { status: 'stopped', output: '' };
      const { failure } = replayed;
      const text = accountOf(name, replayed);
      const result: ToolResult = {
        text: failure ? `Error: ${text}` : text,
        failure: failure && 'failed',
        images: failure?.screenshot && [caller.saveImage({ mediaType: 'image/png', bytes: failure.screenshot })],
        view: {
          kind: 'page',
          url: failure?.url ?? check.steps[0]?.open ?? '',
          title: name,
          consoleErrors: failure?.console.filter((line) => line.startsWith('error')) ?? [],
          expected: { text: name, gone: false, met: !failure },
        },
      };
      caller.record({ type: 'tool.ended', agentId, callId, result });
      return { status: failure ? 'failed' : 'passed', output: text };
    },
  });
}
