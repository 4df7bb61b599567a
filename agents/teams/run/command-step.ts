import type { StepResult } from '../../../shared/teams/view.ts';
import { type CommandResult, runCommand } from '../../harness/shell/run-command.ts';
import { toToolResult, waitOf } from '../../harness/shell/tool-result.ts';
import { defineTool, type Tool } from '../../harness/tool.ts';
import { cutMiddle } from '../../loop/compaction.ts';
import { ranNoTests } from '../../orchestrator/evidence.ts';
import { bashTool } from '../../tools/bash.ts';
import { fillCommand } from '../command-text.ts';
import { commandInputIn } from '../inputs.ts';
import { runErrand, unjudged, withoutAdvice } from './errand.ts';
import type { StepJob } from './job.ts';
import { readOutputs } from './outputs.ts';
import { asText, fill, valueOf } from './values.ts';

const COMMAND_SECONDS = 1800;
const LONGEST_OUTPUT = 30_000;

/** An agent's `bash`, which also hands over the output as it came, with none of the notes meant for a model. */
function telling(hear: (result: CommandResult) => void): Tool {
  return defineTool({
    ...bashTool,
    async run(input, context) {
      const { command, until, timeout, ports } = input;
      const devices = bashTool
        .access(input, context)
        .flatMap((access) => (access.kind === 'device' ? access.path : []));
      context.scratch();
      const wait = { ...waitOf(context), until, background: until !== undefined, seconds: timeout };
      const result = await runCommand(command, context, { ...wait, ports, devices });
      hear(result);
      return toToolResult(result, context);
    },
  });
}

export async function runCommandStep(job: StepJob): Promise<StepResult> {
  const { step, scope, stage, state } = job;
  const { serve, ports, lock, timeout = serve ? undefined : COMMAND_SECONDS } = step;
  const isGiven = commandInputIn(scope.view.team, step.run) !== undefined;
  const written = isGiven ? fill(step.run ?? '', scope) : (step.run ?? '');
  const command = isGiven ? written : fillCommand(written, (reference) => asText(valueOf(reference, scope)));
  const devices = step.devices?.map((device) => fill(device, scope).trim()).filter(Boolean);
  // The server of an earlier attempt holds the port, and the old code.
  if (serve) await stage.run.stopProcessesOf(state.agentIds);

  return runErrand(job, {
    name: 'bash',
    input: { command, until: serve, timeout, ports, devices, lock },
    needsSeat: true,
    async perform(make, { caller }) {
      let ran: CommandResult | undefined;
      const called = await make(telling((result) => (ran = result)));
      const isUp = serve && ran?.running?.ports.includes(serve);
      if (serve && !isUp) await stage.run.stopProcessesOf([caller.agentId]);
      const failed = { status: 'failed' as const, output: `$ ${written}\n${withoutAdvice(called.text)}` };
      const output = cutMiddle(ran?.output ?? '', LONGEST_OUTPUT);
      const unfinished = unjudged(called);
      if (unfinished) return unfinished;
      if (isUp)
        return { status: 'passed', output, url: `http://localhost:${await stage.run.shells.forwardPort(serve)}` };
      if (serve || called.failure || ran?.exitCode !== 0) return failed;
      if (ranNoTests(output)) return { ...failed, problem: { code: 'stepNoTests' } };
      const read = step.outputs && readOutputs(ran.output, step.outputs);
      if (read && 'fault' in read)
        return { ...failed, problem: { code: 'stepBadOutputs', params: { detail: read.fault } } };
      return { status: 'passed', output, outputs: read?.outputs };
    },
  });
}
