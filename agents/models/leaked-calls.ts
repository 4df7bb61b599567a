import { randomBytes } from 'node:crypto';
import type { ToolCall } from '../../shared/messages.ts';

// Only at the start of a line and to the end of the reply, so that prose or a code block about the tags is no call.
const LEAK = /(?:^|\n)\s*(?:<tool_call>|\[TOOL_REQUEST\])((?:(?!```)[^])*)$/;

/**
 * A call that the server could not parse and left in the text, which would otherwise pass for the final answer. Its
 * arguments stay broken, so it is never run, and the model is told to write it again.
 */
export function leakedCall(text: string, tools: string[]): { text: string; call: ToolCall } | undefined {
  const leak = LEAK.exec(text);
  const name = /"name"\s*:\s*"([\w-]+)"|<function=([\w-]+)/
    .exec(leak?.[1] ?? '')
    ?.slice(1)
    .find(Boolean);
  if (!leak || !name || !tools.includes(name)) return undefined;
  const call = { id: `call_${randomBytes(8).toString('hex')}`, name, arguments: leak[0].trim() };
  return { text: text.slice(0, leak.index), call };
}
