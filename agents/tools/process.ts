import { z } from 'zod';
import { attend, reportOn } from '../harness/shell/run-command.ts';
import { quoted } from '../harness/shell/runner.ts';
import { toToolResult, waitOf } from '../harness/shell/tool-result.ts';
import { defineTool, ToolError } from '../harness/tool.ts';
import { secondsToWait, waitFields } from './bash.ts';

export const processTool = defineTool({
  name: 'process',
  input: z.object({ id: z.int(), input: z.string().optional(), ...waitFields, stop: z.boolean().optional() }),
  access({ id, input }, { shells, agentId }) {
    if (!input) return [];
    const { command, caller, unsandboxed } = shells.job(id);
    // The process has the rights of the agent that started it.
    if (caller.agentId !== agentId)
      throw new ToolError(`Process ${id} is another agent's.`, 'Start one of your own to send input to.', 'refused');
    // Input can make a shell or an interpreter do anything, so it is judged as the command that would do the same.
    const same = `printf %s ${quoted(input)} | {\n${command}\n}`;
    return [{ kind: 'command', command: same, ...(unsandboxed && { unsandboxed }) }];
  },
  seconds: ({ timeout }) => secondsToWait(timeout),
  async run({ id, input, until, timeout, stop }, context) {
    const job = context.shells.job(id);
    if (input) {
      if (job.state !== 'running' || !job.interactive)
        throw new ToolError(`Process ${id} takes no input.`, 'Start it anew with `background`, and no `&`.');
      job.write(input);
    }
    if (input || until || timeout) await attend(job, { ...waitOf(context), background: true, until, seconds: timeout });
    const stopping = stop && job.state !== 'ended';
    if (stopping) await job.stop();
    const result = reportOn(job);
    const ended = job.state === 'ended' && result.exitCode === 0 ? 'It has ended.' : undefined;
    return toToolResult(result, context, stopping ? 'Stopped.' : ended);
  },
});
