import type { Sender } from '../../shared/events.ts';
import type { UserMessage } from '../../shared/messages.ts';
import type { Journal } from './journal.ts';
import { closeCalls } from './loose-ends.ts';

/** Adds a message to an agent's history, after what a crash left open and what was typed for it before. */
export function receive(journal: Journal, agentId: string, sender: Sender, message: UserMessage): void {
  for (const event of closeCalls(journal.viewOf(agentId))) journal.record(event);
  deliverMail(journal, agentId);
  journal.record({ type: 'message.added', agentId, sender, message });
}

/** A message from Cadre itself. */
export function tell(journal: Journal, agentId: string, text: string): void {
  receive(journal, agentId, 'cadre', { role: 'user', text });
}

/** Moves what the user typed meanwhile into the history. Returns whether there was any. */
export function deliverMail(journal: Journal, agentId: string): boolean {
  const { queued } = journal.viewOf(agentId);
  for (const mail of queued) journal.record({ type: 'message.added', agentId, sender: 'user', ...mail });
  return queued.length > 0;
}
