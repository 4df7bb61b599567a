import type { ToolCall } from './messages.ts';

/** The arguments that say most about a call, in the order in which they are shown. */
const TELLING_ARGUMENTS = [
  'action',
  'command',
  'pattern',
  'symbol',
  'tool',
  'query',
  'path',
  'url',
  'question',
  'fact',
  'prompt',
  'ref',
  'text',
  'key',
  'name',
];

/** A call's arguments for display; empty when the model wrote something other than a JSON object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  try {
    return { ...JSON.parse(call.arguments) };
  } catch {
    return {};
  }
}

/** What a call acts on, in one line, with the workspace's own path left out. */
export function summarizeCall(call: ToolCall, workspace: string): string {
  const values = argumentsOf(call);
  const words = TELLING_ARGUMENTS.map((name) => values[name]).filter((value) => typeof value === 'string');
  if (typeof values['x'] === 'number' && typeof values['y'] === 'number') words.push(`${values['x']}, ${values['y']}`);
  return words.join(' ').replaceAll(`${workspace}/`, '').replace(/\s+/g, ' ').slice(0, 300);
}
