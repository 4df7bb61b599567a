// The Responses API, from the server's side.
import { pieces } from './chat-wire.ts';

export function readResponses(body) {
  const messages = [];
  for (const item of body.input) {
    const content = item.content ?? item.output ?? [];
    const parts = Array.isArray(content) ? content : [{ text: content }];
    const text = parts.map((part) => part.text ?? '').join('');
    const images = parts.flatMap((part) => part.image_url ?? []);
    if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', text, images, calls: [], callId: item.call_id });
    } else if (item.role === 'user') {
      messages.push({ role: 'user', text, images, calls: [] });
    } else {
      // Reasoning, text and calls are separate items of one reply.
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', images: [], calls: [] });
      messages.at(-1).text += text;
      if (item.type === 'function_call') messages.at(-1).calls.push({ id: item.call_id });
    }
  }
  return { system: body.instructions, tools: (body.tools ?? []).map(({ name }) => name), messages };
}

export function responsesEvents({ text, reasoning, calls, finish, usage }) {
  const body = [{ type: 'response.created', response: {} }];
  const output = [];
  const add = (item, deltaType, content) => {
    const index = output.push(item) - 1;
    body.push(
      { type: 'response.output_item.added', output_index: index, item: { type: item.type, id: item.id } },
      ...pieces(content).map((delta) => ({ type: `response.${deltaType}.delta`, output_index: index, delta })),
      { type: 'response.output_item.done', output_index: index, item },
    );
  };
  if (reasoning) {
    const summary = [{ type: 'summary_text', text: reasoning }];
    add({ type: 'reasoning', id: 'rs_1', summary, encrypted_content: 'sealed' }, 'reasoning_summary_text', reasoning);
  }
  if (text) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    const phase = calls.length > 0 ? 'commentary' : 'final_answer';
    add({ type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', phase, content }, 'output_text', text);
  }
  for (const { id, name, arguments: args } of calls) {
    add({ type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: args }, 'function_call_arguments', args);
  }
  const counts = {
    input_tokens: usage.input,
    output_tokens: usage.output,
    input_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
  };
  const last =
    finish === 'length'
      ? {
          type: 'response.incomplete',
          response: { usage: counts, incomplete_details: { reason: 'max_output_tokens' } },
        }
      : { type: 'response.completed', response: { output, usage: counts } };
  return { body, ending: [last] };
}
