// A request in the form of Anthropic's Messages API.
import { hash } from 'node:crypto';
import type {
  Base64ImageSource,
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  OutputConfig,
  TextBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import { argumentsOf } from '../../shared/calls.ts';
import type { ImageRef, Message } from '../../shared/messages.ts';
import { quirksOf } from '../../shared/providers.ts';
import { tuningOf } from './tuning.ts';
import { type ModelRequest, type Target, userText } from './wire.ts';

// The API wants a limit, and every current model allows this one.
const OUTPUT_TOKENS = 32_000;
const CACHED = { type: 'ephemeral' } as const;

export interface MessagesReplay {
  blocks: ContentBlockParam[];
  /** A digest of all that came before the reply. Its thinking is refused after anything else. */
  prefix: string;
}

export function messagesRequest(
  request: ModelRequest,
  { origin, preset }: Target,
): { params: MessageCreateParamsStreaming; prefix: string } {
  const { model, system, tools } = request;
  const quirks = quirksOf(preset);
  const { thinking, effort, outputTokens = OUTPUT_TOKENS } = tuningOf(request, quirks);
  const { messages, prefix } = conversationOf(request, origin);
  // Such a model says what it is doing between calls only in its thinking, so that is asked to be shown.
  const isOn = quirks.alwaysThinks?.test(model) || (effort === 'none' ? false : thinking);
  const level = effort === 'minimal' ? 'low' : (effort as OutputConfig['effort']);
  const params: MessageCreateParamsStreaming = {
    model,
    max_tokens: outputTokens,
    // This mark lets agents of one kind share tools and prompt. The one below moves with the conversation's end.
    ...(system && { system: [{ type: 'text', text: system, cache_control: CACHED }] }),
    cache_control: CACHED,
    ...(tools.length > 0 && {
      tools: tools.map(({ parameters, ...spec }) => ({ ...spec, input_schema: { ...parameters, type: 'object' } })),
      tool_choice: request.wordsOnly ? { type: 'none' } : undefined,
    }),
    ...(isOn !== undefined && { thinking: isOn ? { type: 'adaptive', display: 'summarized' } : { type: 'disabled' } }),
    ...(effort !== undefined && effort !== 'none' && { output_config: { effort: level } }),
    messages,
    stream: true,
  };
  return { params, prefix };
}

function conversationOf(request: ModelRequest, origin: string): { messages: MessageParam[]; prefix: string } {
  const messages: { role: 'user' | 'assistant'; content: ContentBlockParam[] }[] = [];
  const ids = new CallIds();
  let prefix = hash('sha1', JSON.stringify([request.system, request.tools]));
  for (const message of request.messages) {
    const own = message.role === 'assistant' && message.replay?.origin === origin ? message.replay : undefined;
    const replay = own?.data as MessagesReplay | undefined;
    const kept = replay?.prefix === prefix ? replay.blocks : undefined;
    const blocks = kept?.map((block) => ids.name(block)) ?? blocksOf(message, request).map((block) => ids.name(block));
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    // The results of one reply have to be in one message.
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else if (blocks.length > 0) messages.push({ role, content: blocks });
    prefix = hash('sha1', prefix + digestOf(message) + String(kept !== undefined));
  }
  return { messages, prefix };
}

const digests = new WeakMap<Message, string>();

/** Of what the model reads in it, and the same when it is read back from the record. */
function digestOf(message: Message): string {
  const read =
    message.role === 'assistant'
      ? [message.text, message.calls.map(({ id }) => id)]
      : [userText(message), message.images?.map(({ id }) => id) ?? []];
  const digest = digests.get(message) ?? hash('sha1', JSON.stringify(read));
  digests.set(message, digest);
  return digest;
}

/** The API refuses a text with nothing in it. */
const textBlocks = (text: string): TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : []);

function blocksOf(message: Message, { imageUrl }: ModelRequest): ContentBlockParam[] {
  if (message.role === 'assistant') {
    const calls = message.calls.map((call) => ({ id: call.id, name: call.name, input: argumentsOf(call) }));
    return [...textBlocks(message.text), ...calls.map((call) => ({ type: 'tool_use' as const, ...call }))];
  }
  const toImage = (image: ImageRef): ImageBlockParam => {
    const media_type = image.mediaType as Base64ImageSource['media_type'];
    return { type: 'image', source: { type: 'base64', media_type, data: imageUrl(image).replace(/^data:.*?,/, '') } };
  };
  const content = [...textBlocks(userText(message)), ...(message.images ?? []).map(toImage)];
  return message.role === 'user' ? content : [{ type: 'tool_result', tool_use_id: message.callId, content }];
}

/** Other providers' ids may hold any character and come twice in a chat. This API refuses both. */
class CallIds {
  readonly #taken = new Set<string>();
  readonly #latest = new Map<string, string>();

  name(block: ContentBlockParam): ContentBlockParam {
    if (block.type === 'tool_result')
      return { ...block, tool_use_id: this.#latest.get(block.tool_use_id) ?? block.tool_use_id };
    if (block.type !== 'tool_use') return block;
    const plain = block.id.replace(/[^\w-]/g, '_');
    const id = this.#taken.has(plain) ? `${plain}_${this.#taken.size}` : plain;
    this.#taken.add(id);
    this.#latest.set(block.id, id);
    return { ...block, id };
  }
}
