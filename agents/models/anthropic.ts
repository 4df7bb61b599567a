// Anthropic's Messages API, through its own package.
import { Anthropic } from '@anthropic-ai/sdk';
import type { ContentBlock, MessageDeltaUsage, RawContentBlockDelta } from '@anthropic-ai/sdk/resources/messages';
import { APIConnectionError, APIError } from 'openai/core/error';
import { argumentsOf } from '../../shared/calls.ts';
import type { AssistantMessage, ToolCall } from '../../shared/messages.ts';
import type { ListedModel } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { rootOf } from './address.ts';
import { plainClient, without } from './client.ts';
import type { Endpoint } from './endpoint.ts';
import { eventsOf } from './events.ts';
import { checked, headersIn } from './headers.ts';
import { messagesRequest, type MessagesReplay } from './messages-request.ts';
import { type ModelReply, type StreamWatcher, targetOf, type Wire } from './wire.ts';

function clientOf(endpoint: Endpoint): Anthropic {
  const custom = headersIn('ANTHROPIC_CUSTOM_HEADERS');
  // The package would put its route after the query.
  const { origin, pathname, searchParams } = new URL(endpoint.baseUrl);
  return new Anthropic({
    ...plainClient(endpoint),
    baseURL: rootOf(origin + pathname),
    defaultQuery: Object.fromEntries(searchParams),
    authToken: null,
    streamIdleTimeout: null,
    defaultHeaders: {
      ...(endpoint.owns.includes('anthropic') ? checked(custom) : without(custom)),
      ...(!endpoint.key && { 'x-api-key': null, authorization: null }),
    },
  });
}

/** As the other package's errors, which are the ones that get sorted. */
function rethrow(error: unknown): never {
  if (error instanceof Anthropic.APIConnectionError) throw new APIConnectionError({ cause: error.cause as Error });
  if (!(error instanceof Anthropic.APIError)) throw error;
  const body = { message: error.apiMessage ?? error.message, type: error.type, code: error.errorCode };
  throw new APIError(error.status, body, undefined, error.headers);
}

/** A connection that fails once the reply has begun was no wrong address. */
export const messages: Wire = (...args) =>
  converse(...args).catch((error: unknown) =>
    rethrow(error instanceof Anthropic.APIConnectionError ? new ProblemError('replyCut') : error),
  );

/** A block as it streams in. `json` is a call's arguments. */
type Block = ContentBlock & { json?: string };

const converse: Wire = async (endpoint, request, watcher) => {
  const target = targetOf(endpoint, request.model);
  const { params, prefix } = messagesRequest(request, target);
  const { data: stream, response } = await clientOf(endpoint)
    .messages.create(params, { signal: watcher.signal })
    .withResponse()
    .catch(rethrow);
  // The package would take a web page, or an error under status 200, for a reply that broke off.
  const type = response.headers.get('content-type') ?? '';
  if (/json|html/.test(type)) await eventsOf(response.clone()).next();

  const blocks: Block[] = [];
  const counts: Partial<MessageDeltaUsage> = {};
  let reason: string | null = null;
  for await (const event of stream) {
    if (event.type === 'message_start') Object.assign(counts, event.message.usage);
    else if (event.type === 'content_block_start') blocks[event.index] = event.content_block;
    else if (event.type === 'content_block_delta') extend(blocks[event.index], event.delta, watcher);
    // The model may think again before the next block.
    else if (event.type === 'content_block_stop') watcher.progress('thinking');
    else if (event.type === 'message_delta') {
      reason = event.delta.stop_reason;
      Object.assign(counts, Object.fromEntries(Object.entries(event.usage).filter(([, count]) => count !== null)));
    }
  }
  if (!reason) throw new ProblemError('replyCut');
  if (reason === 'model_context_window_exceeded') throw new ProblemError('contextFull');
  if (reason === 'refusal') throw new ProblemError('replyFiltered');
  const cutOff = reason === 'max_tokens';
  return { message: toMessage(blocks.flat(), cutOff, target.origin, prefix), usage: toUsage(counts), cutOff };
};

function extend(block: Block | undefined, delta: RawContentBlockDelta, watcher: StreamWatcher): void {
  watcher.progress(block?.type === 'thinking' ? 'thinking' : 'writing');
  if (block?.type === 'text' && delta.type === 'text_delta') {
    block.text += delta.text;
    watcher.delta('text', delta.text);
  } else if (block?.type === 'thinking' && delta.type === 'thinking_delta') {
    block.thinking += delta.thinking;
    watcher.delta('reasoning', delta.thinking);
  } else if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
  else if (block && delta.type === 'input_json_delta') block.json = (block.json ?? '') + delta.partial_json;
}

function toMessage(blocks: Block[], cutOff: boolean, origin: string, prefix: string): AssistantMessage {
  const callOf = ({ id, name, json, input }: Block & { type: 'tool_use' }): ToolCall => ({
    id,
    name,
    arguments: json || JSON.stringify(input ?? {}),
  });
  const kept = blocks.flatMap((block): MessagesReplay['blocks'] => {
    if (block.type === 'thinking' || block.type === 'redacted_thinking') return [block];
    if (block.type === 'text') return block.text.trim() ? [{ type: 'text', text: block.text }] : [];
    if (block.type !== 'tool_use') return [];
    return [{ type: 'tool_use', id: block.id, name: block.name, input: argumentsOf(callOf(block)) }];
  });
  const hasThought = kept.some(({ type }) => type.endsWith('thinking'));
  return {
    role: 'assistant',
    text: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n'),
    reasoning: blocks.flatMap((block) => (block.type === 'thinking' && block.thinking) || []).join('\n\n') || undefined,
    calls: cutOff ? [] : blocks.flatMap((block) => (block.type === 'tool_use' ? callOf(block) : [])),
    replay: hasThought && !cutOff ? { origin, data: { blocks: kept, prefix } satisfies MessagesReplay } : undefined,
  };
}

/** `input_tokens` leaves out what was read from the cache or written to it. */
function toUsage(counts: Partial<MessageDeltaUsage>): ModelReply['usage'] {
  const cacheRead = counts.cache_read_input_tokens ?? 0;
  const cacheWrite = counts.cache_creation_input_tokens ?? 0;
  const input = (counts.input_tokens ?? 0) + cacheRead + cacheWrite;
  return { input, cacheRead, cacheWrite, output: counts.output_tokens ?? 0 };
}

export async function anthropicModels(endpoint: Endpoint, signal: AbortSignal): Promise<ListedModel[]> {
  const { data } = await clientOf(endpoint).models.list({ limit: 1000 }, { signal }).catch(rethrow);
  return data.map(({ id, max_input_tokens, capabilities }) => ({
    name: id,
    contextTokens: max_input_tokens ?? undefined,
    images: capabilities?.image_input.supported,
  }));
}
