import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { AssistantMessage, ImageRef, Message } from '../../shared/messages.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type Quirks, quirksOf } from '../../shared/providers.ts';
import { ChatAccumulator, type ChatChunk, type ChatReplay } from './chat-accumulator.ts';
import { eventsOf, post } from './events.ts';
import { notAReply } from './failures.ts';
import { leakedCall } from './leaked-calls.ts';
import { plainSchema } from './plain-schema.ts';
import { bodyWith, encodeItems, encodeMessage } from './request-body.ts';
import { chatTuning } from './tuning.ts';
import { type ModelRequest, type Target, targetOf, userText, validArguments, type Wire } from './wire.ts';

// Gemini refuses a call without its signature, except with this stand-in for one that another model made.
const FOREIGN_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } };

export function chatRequest(request: ModelRequest, { origin, preset }: Target): Buffer[] {
  const quirks = quirksOf(preset);
  const tools = request.tools.map((spec) => ({
    type: 'function' as const,
    function: quirks.plainSchemas ? { ...spec, parameters: plainSchema(spec.parameters) } : spec,
  }));
  const params: ChatCompletionCreateParamsStreaming = {
    ...chatTuning(request, quirks, preset === 'openai' || preset === 'azure'),
    model: request.model,
    messages: [],
    ...(tools.length > 0 && { tools, tool_choice: request.wordsOnly ? 'none' : undefined }),
    stream: true,
    stream_options: { include_usage: true },
  };
  return bodyWith(params, 'messages', encodeMessages(request, origin, quirks));
}

export const chatCompletions: Wire = async (endpoint, request, watcher) => {
  const target = targetOf(endpoint, request.model);
  const incoming = await post(endpoint, '/chat/completions', chatRequest(request, target), watcher.signal);

  const reply = new ChatAccumulator(watcher);
  try {
    for await (const chunk of eventsOf(incoming, asChunk)) reply.add(chunk);
  } catch (error) {
    // Only the usage follows the finish reason, and a whole reply is worth more than that.
    if (!reply.finishReason) throw error;
  }
  const { finishReason, text, reasoning, usage, cost } = reply;
  if (!finishReason || finishReason === 'error') throw new ProblemError('replyCut');
  if (finishReason === 'model_context_window_exceeded') throw new ProblemError('contextFull');
  if (finishReason === 'content_filter') throw new ProblemError('replyFiltered');

  const cutOff = finishReason === 'length';
  const data = reply.replay();
  const calls = cutOff ? [] : reply.calls();
  const mayLeak = quirksOf(target.preset).leaksCalls && !cutOff && calls.length === 0;
  const leaked = mayLeak
    ? leakedCall(
        text,
        request.tools.map(({ name }) => name),
      )
    : undefined;
  const message: AssistantMessage = {
    role: 'assistant',
    text: leaked?.text ?? text,
    reasoning: reasoning || undefined,
    calls: leaked ? [leaked.call] : calls,
    replay: data && { origin: target.origin, data },
  };
  return { message, usage, cost, cutOff };
};

function asChunk(whole: object): ChatChunk {
  if (!('choices' in whole) || !Array.isArray(whole.choices)) throw notAReply(whole);
  return { ...whole, choices: whole.choices.map((choice) => ({ ...choice, delta: choice.message })) };
}

function encodeMessages({ system, messages, imageUrl }: ModelRequest, origin: string, quirks: Quirks): Buffer[] {
  const withImages = (text: string, images: ImageRef[] = []): string | ChatCompletionContentPart[] =>
    images.length === 0
      ? text
      : [
          ...(text ? [{ type: 'text' as const, text }] : []),
          ...images.map((image) => ({ type: 'image_url' as const, image_url: { url: imageUrl(image) } })),
        ];

  function convert(message: Message): ChatCompletionMessageParam {
    if (message.role === 'user') return { role: 'user', content: withImages(userText(message), message.images) };
    if (message.role === 'assistant') return toAssistant(message, origin, quirks);
    return { role: 'tool', tool_call_id: message.callId, content: message.text };
  }

  const encoded = [encodeItems([{ role: 'system', content: system }])];
  const resultImages: ImageRef[] = [];
  messages.forEach((message, index) => {
    encoded.push(encodeMessage(message, origin, () => [convert(message)]));
    if (message.role === 'tool' && message.images) resultImages.push(...message.images);
    // A tool message holds only text, so the images follow the last result of the step.
    if (resultImages.length > 0 && messages[index + 1]?.role !== 'tool') {
      const content = withImages('Images from the tool results above:', resultImages.splice(0));
      encoded.push(encodeItems([{ role: 'user', content }]));
    }
  });
  return encoded;
}

function toAssistant(
  { text, reasoning, calls, replay }: AssistantMessage,
  origin: string,
  quirks: Quirks,
): ChatCompletionMessageParam {
  const own = replay?.origin === origin ? (replay.data as ChatReplay) : undefined;
  const standIn = !own && quirks.wantsSignatures ? FOREIGN_SIGNATURE : undefined;
  const toolCalls = calls.map(({ id, name, arguments: json }, index) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: validArguments(json) },
    extra_content: own?.callExtras?.[index] ?? standIn,
  }));
  return {
    role: 'assistant',
    content: text || (calls.length > 0 ? null : ''),
    ...(calls.length > 0 && { tool_calls: toolCalls }),
    // Another model's reasoning is not passed off as this one's, and an empty text counts as none.
    ...(quirks.wantsReasoning && { reasoning_content: ' ' }),
    ...(own?.reasoningDetails
      ? { reasoning_details: own.reasoningDetails }
      : own?.reasoningField && { [own.reasoningField]: reasoning }),
  };
}
