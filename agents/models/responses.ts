import type {
  Response as WholeResponse,
  ResponseCreateParamsStreaming,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import type { AssistantMessage, ImageRef, Message } from '../../shared/messages.ts';
import { ProblemError } from '../../shared/problems.ts';
import { quirksOf } from '../../shared/providers.ts';
import { eventsOf, post } from './events.ts';
import { streamError } from './failures.ts';
import { bodyWith, encodeMessage } from './request-body.ts';
import { responsesTuning } from './tuning.ts';
import {
  type ModelReply,
  type ModelRequest,
  type Target,
  targetOf,
  userText,
  validArguments,
  type Wire,
} from './wire.ts';

export function responsesRequest(request: ModelRequest, { origin, preset }: Target): Buffer[] {
  const params: ResponseCreateParamsStreaming = {
    ...responsesTuning(request, quirksOf(preset)),
    model: request.model,
    instructions: request.system,
    // Left unsaid, `strict` would make every optional argument required.
    tools: request.tools.map((spec) => ({ type: 'function', ...spec, strict: false })),
    tool_choice: request.wordsOnly ? 'none' : undefined,
    prompt_cache_key: request.cacheKey,
    store: false,
    stream: true,
  };
  const input = request.messages.map((message) =>
    encodeMessage(message, origin, () => toItems(message, request, origin)),
  );
  return bodyWith(params, 'input', input);
}

export const responses: Wire = async (endpoint, request, watcher) => {
  const target = targetOf(endpoint, request.model);
  const incoming = await post(endpoint, '/responses', responsesRequest(request, target), watcher.signal);

  const items: ResponseOutputItem[] = [];
  let streamedText = '';
  for await (const event of eventsOf<ResponseStreamEvent>(incoming)) {
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        streamedText += event.delta;
        watcher.progress('writing');
        watcher.delta('text', event.delta);
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        watcher.progress('thinking');
        watcher.delta('reasoning', event.delta);
        break;
      case 'response.function_call_arguments.delta':
        watcher.progress('writing');
        break;
      // Only this copy of an item is whole. The model may think again before the next.
      case 'response.output_item.done':
        items.push(event.item);
        watcher.progress('thinking');
        break;
      case 'response.completed':
      case 'response.incomplete':
        return toReply(event.response, items, streamedText, target.origin);
      case 'response.failed':
        throw streamError(event.response.error ?? { message: 'The response failed.' });
      case 'error':
        throw streamError(event);
      default:
    }
  }
  throw new ProblemError('replyCut');
};

function toReply(whole: WholeResponse, items: ResponseOutputItem[], streamedText: string, origin: string): ModelReply {
  const reason = whole.incomplete_details?.reason;
  if (reason === 'content_filter') throw new ProblemError('replyFiltered');
  const cutOff = reason !== undefined;

  const texts = items
    .flatMap((item) => (item.type === 'message' ? item.content : []))
    .map((part) => (part.type === 'refusal' ? part.refusal : part.text));
  const thoughts = items.filter((item) => item.type === 'reasoning');
  const calls = items
    .filter((item) => item.type === 'function_call')
    .map((call) => ({ id: call.call_id, name: call.name, arguments: call.arguments }));
  // Nothing is stored at the provider, so it cannot look up reasoning that comes back without its content.
  const replayable = !cutOff && thoughts.every((item) => item.encrypted_content || item.content?.length);

  const message: AssistantMessage = {
    role: 'assistant',
    text: texts.join('\n\n') || streamedText,
    reasoning:
      thoughts.flatMap((item) => [...item.summary, ...(item.content ?? [])].map(({ text }) => text)).join('\n\n') ||
      undefined,
    calls: cutOff ? [] : calls,
    replay: replayable ? { origin, data: items } : undefined,
  };
  const usage = whole.usage && {
    input: whole.usage.input_tokens,
    output: whole.usage.output_tokens,
    cacheRead: whole.usage.input_tokens_details?.cached_tokens ?? 0,
    cacheWrite: whole.usage.input_tokens_details?.cache_write_tokens ?? 0,
  };
  return { message, usage: usage ?? undefined, cutOff };
}

function toItems(message: Message, { imageUrl }: ModelRequest, origin: string): ResponseInputItem[] {
  const withImages = (text: string, images: ImageRef[] = []): string | (ResponseInputText | ResponseInputImage)[] =>
    images.length === 0
      ? text
      : [
          { type: 'input_text', text },
          ...images.map((image): ResponseInputImage => ({
            type: 'input_image',
            image_url: imageUrl(image),
            detail: 'auto',
          })),
        ];

  if (message.role === 'user') return [{ role: 'user', content: withImages(userText(message), message.images) }];
  if (message.role === 'tool') {
    return [
      { type: 'function_call_output', call_id: message.callId, output: withImages(message.text, message.images) },
    ];
  }
  if (message.replay?.origin === origin) return message.replay.data as ResponseInputItem[];
  return [
    ...(message.text ? [{ role: 'assistant' as const, content: message.text }] : []),
    ...message.calls.map(({ id, name, arguments: json }) => ({
      type: 'function_call' as const,
      call_id: id,
      name,
      arguments: validArguments(json),
    })),
  ];
}
