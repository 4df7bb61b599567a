import { z } from 'zod';
import type { ToolResult } from '../../shared/results.ts';
import { failureOf } from '../harness/failure.ts';
import { type CommandResult, runCommand } from '../harness/shell/run-command.ts';
import { defineTool } from '../harness/tool.ts';

const LONGEST_SECONDS = 3600;

export const bashTool = defineTool({
  name: 'bash',
  input: z.object({
    command: z.string().refine((text) => text.trim() && !text.includes('\0'), 'must hold a command, and no NUL'),
    timeout: z.number().positive().optional(),
    background: z.boolean().optional(),
  }),
  access: ({ command }) => [{ kind: 'command', command }],
  seconds: ({ timeout, background }) => (timeout && !background ? Math.min(timeout, LONGEST_SECONDS) : undefined),
  async run({ command, background }, context): Promise<ToolResult> {
    const { agentId, callId, signal } = context;
    context.scratch();
    const onProgress = (output: string): void => context.show({ type: 'tool.progress', agentId, callId, output });
    const result = await runCommand(command, context, { signal, background, onProgress });
    const withOutput = (ending: string): string => [result.output, ending].filter(Boolean).join('\n');
    if (signal.aborted) {
      const failure = failureOf(signal.reason);
      return { ...failure, text: withOutput(failure.text) };
    }
    return { text: withOutput(endingOf(result)), view: { kind: 'command', exitCode: result.exitCode } };
  },
});

function endingOf({ exitCode, processId, log, output }: CommandResult): string {
  const code = exitCode ? `Exit code ${exitCode}.` : '';
  if (processId !== undefined) {
    return `[${code && `${code} `}Still running in the background. Its output goes to ${log}; stop it with: kill -- -${processId}]`;
  }
  if (exitCode === null) return '[Its shell was killed.]';
  return code ? `[${code}]` : output ? '' : '[Exit code 0, no output.]';
}
