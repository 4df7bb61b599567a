import type { EventBody } from '../../shared/events.ts';
import type { ImageRef, Message, ToolMessage } from '../../shared/messages.ts';
import { prompt } from '../prompts.ts';
import { estimateTokens } from './compaction.ts';

// Each drop costs the provider's cache, so screenshots go in batches rather than one a step.
const MOST_SCREENSHOTS = 8;
const SCREENSHOTS_KEPT = 2;

/** What one agent's model is sent, as a fold over a run's events. Between compactions it only grows, but for old screenshots. */
export class History {
  messages: Message[] = [];
  /** What compactions have taken out, oldest first. */
  readonly dropped: Message[] = [];
  /** Images in words, by their ids, for a model that takes none. */
  readonly descriptions = new Map<string, string>();
  /** The ids of the screenshots that it is still sent, oldest first. */
  readonly #screenshots: string[] = [];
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
        // Only an escalation sends a subagent an image.
        if (event.sender === 'parent') this.#noteScreenshots(event.message);
        return;
      case 'model.replied':
        this.messages.push(event.message);
        if (event.usage?.input)
          this.#measured = { tokens: event.usage.input + event.usage.output, messages: this.messages.length };
        // Only now, so that none goes unseen.
        if (this.#screenshots.length >= MOST_SCREENSHOTS) this.#dropScreenshots();
        return;
      case 'model.consulted':
        if (event.describes && event.answer) this.descriptions.set(event.describes, event.answer);
        return;
      case 'tool.ended':
        if (event.result.view?.kind === 'screen' || event.result.view?.kind === 'page')
          this.#noteScreenshots(event.result);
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

  #noteScreenshots({ images = [] }: { images?: ImageRef[] }): void {
    this.#screenshots.push(...images.map(({ id }) => id));
  }

  #dropScreenshots(): void {
    const old = new Set(this.#screenshots.splice(0, this.#screenshots.length - SCREENSHOTS_KEPT));
    const before = estimateTokens(this.messages.slice(0, this.#measured.messages));
    this.messages = this.messages.map((message) =>
      message.role !== 'assistant' && message.images?.some(({ id }) => old.has(id))
        ? { ...message, images: undefined, text: `${message.text}\n${prompt('prompts/old-screenshot')}` }
        : message,
    );
    const saved = before - estimateTokens(this.messages.slice(0, this.#measured.messages));
    this.#measured.tokens = Math.max(0, this.#measured.tokens - saved);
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
