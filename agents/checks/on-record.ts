import type { Check, CheckResult } from '../../shared/checks.ts';
import type { ToolResult } from '../../shared/results.ts';
import { Harness, type Supervisor } from '../harness/harness.ts';
import type { Run } from '../orchestrator/run.ts';
import { type CallTool, replayWith } from './replay.ts';

function accountOf(name: string, { failure, steps }: CheckResult): string {
  if (!failure) return `The browser check ${name} passed its ${steps} steps.`;
  const where = failure.step ? ` at step ${failure.step.number} (${failure.step.text})` : '';
  return [`The browser check ${name} failed${where}: ${failure.cause}`, failure.url, ...failure.console]
    .filter(Boolean)
    .join('\n');
}

/** The input of the one call that stands for a whole replay in a run's record. */
export const replayInput = (name: string): object => ({ action: 'check', text: name });

/** Replays within a run, so that it reaches the servers in the run's sandbox. Gives nothing if it was stopped. */
export async function replayOnRecord(
  run: Run,
  supervisor: Supervisor,
  { name, check, callId }: { name: string; check: Check; callId: string },
): Promise<{ passed: boolean; text: string } | undefined> {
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
  const place = { workspace: run.workspace, name, env: run.services.env, isCopy: caller.workspace !== run.workspace };
  const replayed = await replayWith(check, place, callWith).finally(() => run.stopProcessesOf([agentId]));
  if (signal.aborted) return undefined;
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
  return { passed: !failure, text };
}
