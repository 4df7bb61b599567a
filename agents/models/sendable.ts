import type { Message } from '../../shared/messages.ts';
import { prompt } from '../prompts.ts';
import type { ModelRequest } from './wire.ts';

export const hasImages = (message: Message): boolean => message.role !== 'assistant' && Boolean(message.images?.length);

/** Without images for a model that refuses them, and without a reply that was cut off before its first word, which strict servers refuse. */
export function sendable(request: ModelRequest, refusesImages: boolean): ModelRequest {
  const isBlind = refusesImages && !request.needsImages;
  const messages = request.messages
    .filter((message) => message.role !== 'assistant' || message.text || message.calls.length > 0)
    .map((message) =>
      isBlind && hasImages(message)
        ? { ...message, images: undefined, text: `${message.text}\n${prompt('prompts/no-images')}` }
        : message,
    );
  return { ...request, messages };
}
