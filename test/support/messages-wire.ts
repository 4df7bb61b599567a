// Anthropic's Messages API, from the server's side.
import { pieces } from './chat-wire.ts';

const textOf = (blocks) => blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
const imagesOf = (blocks) =>
  blocks.flatMap(({ source }) => (source ? `data:${source.media_type};base64,${source.data}` : []));
const said = (role, blocks, more) => ({ role, text: textOf(blocks), images: imagesOf(blocks), calls: [], ...more });

export function readMessages(body) {
  const messages = body.messages.flatMap(({ role, content }) => {
    if (role === 'assistant') return said(role, content, { calls: content.filter(({ type }) => type === 'tool_use') });
    const { results = [], rest } = Object.groupBy(content, ({ type }) => (type === 'tool_result' ? 'results' : 'rest'));
    return [
      ...results.map((result) => said('tool', result.content, { callId: result.tool_use_id })),
      ...(rest ? [said(role, rest)] : []),
    ];
  });
  return { system: textOf(body.system ?? []), tools: (body.tools ?? []).map(({ name }) => name), messages };
}

export function messagesEvents({ text, reasoning, signature = 'signed', calls, finish, usage }) {
  const deltas = (type, field, whole) => pieces(whole).map((piece) => ({ type, [field]: piece }));
  const blocks = [
    reasoning && [
      { type: 'thinking', thinking: '', signature: '' },
      [...deltas('thinking_delta', 'thinking', reasoning), { type: 'signature_delta', signature }],
    ],
    text && [{ type: 'text', text: '' }, deltas('text_delta', 'text', text)],
    ...calls.map(({ id, name, arguments: json }) => [
      { type: 'tool_use', id, name, input: {} },
      deltas('input_json_delta', 'partial_json', json),
    ]),
  ].filter(Boolean);
  const { input, cached, written = 0, output } = usage;
  const counts = {
    input_tokens: input - cached - written,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: written,
    output_tokens: 1,
  };
  const body = [
    { type: 'message_start', message: { role: 'assistant', content: [], usage: counts } },
    { type: 'ping' },
    ...blocks.flatMap(([start, parts], index) => [
      { type: 'content_block_start', index, content_block: start },
      ...parts.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
  ];
  const reason = finish === 'length' ? 'max_tokens' : (finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
  const last = {
    type: 'message_delta',
    delta: { stop_reason: reason },
    usage: { input_tokens: null, output_tokens: output },
  };
  return { body, ending: [last, { type: 'message_stop' }] };
}
