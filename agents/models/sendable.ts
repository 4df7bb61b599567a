import type { Message } from '../../shared/messages.ts';
import { prompt } from '../prompts.ts';
import type { ModelRequest } from './wire.ts';

export const hasImages = (message: Message): boolean => message.role !== 'assistant' && Boolean(message.images?.length);

/** With words for images where the model takes none, and without a reply that was cut off before its first word, which strict servers refuse. */
export function sendable(request: ModelRequest): ModelRequest {
  const { descriptions } = request;
  function inWords(message: Message): Message {
    if (!descriptions || message.role === 'assistant' || !message.images?.length) return message;
    const told = message.images.map(({ id }) => descriptions.get(id));
    const notes = told.map((text) =>
      text ? prompt('prompts/described-image', { text }) : prompt('prompts/no-images'),
    );
    return { ...message, images: undefined, text: [message.text, ...new Set(notes)].join('\n') };
  }
  const messages = request.messages
    .filter((message) => message.role !== 'assistant' || message.text || message.calls.length > 0)
    .map(inWords);
  return { ...request, messages };
}
