import { argumentsOf } from '../../shared/calls.ts';
import type { EventBody } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import { MASK } from '../../shared/secret-names.ts';
import { mapTexts } from '../checks/variables.ts';
import { cutMiddle } from '../loop/compaction.ts';

const LONGEST_MESSAGE = 50_000;
// A command's verdict is at its end, and a file's subject at its start.
const LONGEST_TOOL_TEXT = 4000;

/** The call without what it types into a page, which may be a password. */
export function withoutTyped(call: ToolCall): ToolCall {
  if (call.name !== 'browser' && call.name !== 'computer') return call;
  const values = argumentsOf(call);
  if (values['action'] !== 'type' && values['action'] !== 'fill') return call;
  return { ...call, arguments: JSON.stringify(mapTexts(values, (text, key) => (key === 'text' ? MASK : text))) };
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

export const doneBy = (call: ToolCall): string =>
  cutMiddle([call.name, ...textsIn(argumentsOf(withoutTyped(call)))].join(' '), LONGEST_TOOL_TEXT);

/** What a search finds an event by. Cadre's own notes and the system prompts are in every run, and so left out. */
export function saidIn(event: EventBody): string {
  switch (event.type) {
    case 'message.added':
      return event.sender === 'cadre' ? '' : cutMiddle(event.message.text, LONGEST_MESSAGE);
    case 'model.replied':
      return [cutMiddle(event.message.text, LONGEST_MESSAGE), ...event.message.calls.map(doneBy)].join('\n');
    case 'call.made':
      return doneBy(event.call);
    case 'tool.ended':
      return cutMiddle(event.result.text, LONGEST_TOOL_TEXT);
    case 'check.ended':
      return cutMiddle(`${event.command}\n${event.output}`, LONGEST_TOOL_TEXT);
    case 'agent.created':
      return event.definition.name;
    case 'team.started':
      return event.team.name;
    case 'agent.ended':
    case 'turn.ended':
      return textsIn(event.problem?.params).join(' ');
    default:
      return '';
  }
}
