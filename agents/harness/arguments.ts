import type { ToolCall } from '../../shared/messages.ts';
import { messageOf } from '../../shared/problems.ts';
import { type Tool, ToolError } from './tool.ts';

/** Never repairs anything: a command that was cut short must not be completed by guesswork and run. */
export function parseArguments(tool: Tool, call: ToolCall): unknown {
  const advice = `Call ${tool.name} again with arguments that fit its schema.`;
  let value: unknown;
  try {
    const text = call.arguments.trim() || '{}';
    // Some models send null for each argument that they mean to leave out.
    value = tool.keepsNulls
      ? Object.fromEntries(Object.entries(JSON.parse(text) ?? {}).filter(([, inner]) => inner !== null))
      : JSON.parse(text, (_, inner: unknown) => inner ?? undefined);
  } catch (error) {
    throw new ToolError(`The arguments are not valid JSON (${messageOf(error)}). Nothing was run.`, advice, 'invalid');
  }
  const parsed = tool.input.safeParse(value);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new ToolError(`Wrong arguments (${mistakes.join('; ')}). Nothing was run.`, advice, 'invalid');
}
