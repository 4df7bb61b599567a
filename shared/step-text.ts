// How a timeline's steps are written out, in the window and the CLI alike.
import type { Message } from './messages.ts';
import type { Mark, TimelineStep } from './records.ts';

export const marksOf = ({ status, marks }: TimelineStep): (Mark | 'failed')[] =>
  status === 'failed' ? ['failed', ...marks] : marks;

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const [seconds, minutes] = [Math.round(ms / 1000), Math.round(ms / 60_000)];
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}m${seconds % 60}s`
    : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

/** What is not JSON stays as it is. */
export function prettyJson(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), undefined, 2);
  } catch {
    return json;
  }
}

export function textOfMessage(message: Message): string {
  const calls = message.role === 'assistant' ? message.calls.map((call) => `${call.name} ${call.arguments}`) : [];
  return [message.text, ...calls].filter(Boolean).join('\n');
}
