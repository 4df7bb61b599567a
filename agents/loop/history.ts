import type { EventBody } from '../../shared/events.ts';
import type { Message } from '../../shared/messages.ts';

/** What each agent's model is sent, as a fold over a run's events. What has been sent is never changed. */
export class Histories {
  readonly #byAgent = new Map<string, Message[]>();

  of(agentId: string): Message[] {
    const history = this.#byAgent.get(agentId) ?? [];
    this.#byAgent.set(agentId, history);
    return history;
  }

  add(event: EventBody): void {
    if (event.type === 'message.added' || event.type === 'model.replied') this.of(event.agentId).push(event.message);
    if (event.type !== 'tool.ended') return;

    // Calls end in any order, but some providers match results to calls by position.
    const history = this.of(event.agentId);
    const reply = history.findLast((message) => message.role === 'assistant');
    const position = (callId: string): number => reply?.calls.findIndex(({ id }) => id === callId) ?? 0;
    const before = history.findLastIndex(
      (message) => message.role !== 'tool' || position(message.callId) < position(event.callId),
    );
    history.splice(before + 1, 0, {
      role: 'tool',
      callId: event.callId,
      text: event.result.text,
      images: event.result.images,
    });
  }
}
