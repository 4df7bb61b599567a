import type { EventBody } from '../../shared/events.ts';
import type { Message, ToolMessage } from '../../shared/messages.ts';
import { estimateTokens } from './compaction.ts';

/** What one agent's model is sent, as a fold over a run's events. Between compactions it only grows. */
export class History {
  messages: Message[] = [];
  /** What compactions have taken out, oldest first. */
  readonly dropped: Message[] = [];
  /** The provider's own count, and how many of the messages it covers. */
  #measured = { tokens: 0, messages: 0 };

  /** About how large the next request will be. */
  get tokens(): number {
    return this.#measured.tokens + estimateTokens(this.messages.slice(this.#measured.messages));
  }

  add(event: EventBody): void {
    switch (event.type) {
      case 'message.added':
        this.messages.push(event.message);
        return;
      case 'model.replied':
        this.messages.push(event.message);
        if (event.usage?.input)
          this.#measured = { tokens: event.usage.input + event.usage.output, messages: this.messages.length };
        return;
      case 'tool.ended':
        return this.#addResult({
          role: 'tool',
          callId: event.callId,
          text: event.result.text,
          images: event.result.images,
        });
      case 'history.compacted': {
        const cut = this.messages.length - event.keep;
        this.dropped.push(...this.messages.slice(0, cut));
        this.messages = [event.message, ...this.messages.slice(cut)];
        this.#measured = { tokens: 0, messages: 0 };
        return;
      }
      default:
    }
  }

  /** Calls end in any order, but some providers match results to calls by position. */
  #addResult(result: ToolMessage): void {
    const reply = this.messages.findLast((message) => message.role === 'assistant');
    const position = (callId: string): number => reply?.calls.findIndex(({ id }) => id === callId) ?? 0;
    const before = this.messages.findLastIndex(
      (message) => message.role !== 'tool' || position(message.callId) < position(result.callId),
    );
    this.messages.splice(before + 1, 0, result);
  }
}
