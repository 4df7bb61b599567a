import type { ToolResult } from '../../../shared/results.ts';
import { failureOf } from '../failure.ts';
import type { ToolContext } from '../tool.ts';
import type { CommandResult, Wait } from './run-command.ts';

/** The part of a wait that is the same for every tool call. */
export function waitOf(context: ToolContext): Wait {
  const { agentId, callId, signal } = context;
  return {
    signal,
    authorize: (access) => context.authorize(access),
    onProgress: (output) => context.show({ type: 'tool.progress', agentId, callId, output }),
  };
}

function endingOf({ exitCode, running, output }: CommandResult, { definition }: ToolContext): string {
  const code = exitCode ? `Exit code ${exitCode}.` : '';
  if (running) {
    const ports = running.ports.length > 0 ? `, listening on ${running.ports.join(', ')}` : '';
    const stop = definition.tools.includes('process') ? '' : ` Stop it with: kill -- -${running.processGroup}`;
    return `${code} Running in the background as process ${running.id}${ports}.${stop}`.trim();
  }
  if (exitCode === null) return 'It was killed.';
  return code || (output ? '' : 'Exit code 0, no output.');
}

/** A command's result as the model gets it. `ending` replaces the usual last line. */
export function toToolResult(result: CommandResult, context: ToolContext, ending?: string): ToolResult {
  const told = [result.output, ...result.notes.map((note) => `[${note}]`)];
  const withLast = (last: string): string => [...told, last].filter(Boolean).join('\n');
  if (context.signal.aborted) {
    const failure = failureOf(context.signal.reason);
    return { ...failure, text: withLast(failure.text) };
  }
  const last = ending ?? endingOf(result, context);
  return { text: withLast(last && `[${last}]`), view: { kind: 'command', exitCode: result.exitCode } };
}
