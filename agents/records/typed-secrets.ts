import { argumentsOf } from '../../shared/calls.ts';
import type { RunEvent } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import type { ToolResult } from '../../shared/results.ts';
import { soundsSecret } from '../../shared/secret-names.ts';

/**
 * The calls that type into a page, each with what it typed that may be a password. Only a result can clear a text, by
 * showing that it went into an ordinary field, so one that failed or never ended counts as secret.
 */
export function typedSecrets(events: RunEvent[]): Map<ToolCall, string[]> {
  const found = new Map<ToolCall, string[]>();
  const open = new Map<string, ToolCall>();
  for (const event of events) {
    if (event.type === 'model.replied' || event.type === 'call.made') {
      for (const call of event.type === 'call.made' ? [event.call] : event.message.calls) {
        const typed = typedBy(call);
        if (typed.length > 0) found.set(call, typed);
        open.set(`${event.agentId} ${call.id}`, call);
      }
    } else if (event.type === 'tool.ended') {
      const call = open.get(`${event.agentId} ${event.callId}`);
      const left = call && found.get(call)?.filter((text) => !wasInTheOpen(text, event.result));
      if (call && left) found.set(call, left);
    }
  }
  return found;
}

function typedBy(call: ToolCall): string[] {
  if (call.name !== 'browser' && call.name !== 'computer') return [];
  const { action, text, key, fields } = argumentsOf(call);
  const texts = [
    action === 'type' || action === 'dialog' ? text : undefined,
    // A password can be typed a key at a time.
    typeof key === 'string' && /^(shift\+)?.$/iu.test(key) ? key : undefined,
    ...(Array.isArray(fields) ? fields.map((field) => Object(field).text) : []),
  ];
  return texts.filter((each) => typeof each === 'string').filter(Boolean);
}

/** A recording has a variable where a secret was typed. On a whole screen nobody can tell what kind of field it was. */
function wasInTheOpen(text: string, { view, recording }: ToolResult): boolean {
  if (view?.kind === 'screen') return view.url !== undefined && (view.text === text || view.key === text);
  return (recording?.steps ?? []).some(
    (step) => !step.dialog && (step.text === text || step.press === text) && !soundsSecret(step.type?.name ?? ''),
  );
}
