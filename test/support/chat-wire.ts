// Chat Completions, from the server's side.

export function readChat(body) {
  const messages = body.messages.map(({ role, content, tool_calls: calls = [], tool_call_id: callId }) => {
    const parts = Array.isArray(content) ? content : [{ text: content ?? '' }];
    const images = parts.flatMap((part) => part.image_url?.url ?? []);
    if (role === 'tool' && images.length > 0) throw new Error('A tool message cannot hold an image.');
    return { role, text: parts.map((part) => part.text ?? '').join(''), images, calls, callId };
  });
  return {
    system: messages.find(({ role }) => role === 'system')?.text,
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: messages.filter(({ role }) => role !== 'system'),
  };
}

export const chunk = (delta, finish = null) => ({ choices: [{ index: 0, delta, finish_reason: finish }] });

/** Text as a model streams it, a few characters at a time. */
export const pieces = (text = '') => text.match(/[^]{1,24}/gu) ?? [];

export function chatEvents({ text, reasoning, calls, finish, usage }) {
  const body = [
    chunk({ role: 'assistant' }),
    ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
    ...pieces(text).map((piece) => chunk({ content: piece })),
    ...calls.flatMap(({ id, name, arguments: args }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
      ...pieces(args).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const counts = {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached },
  };
  const reason = finish ?? (calls.length > 0 ? 'tool_calls' : 'stop');
  return { body, ending: [chunk({}, reason), { choices: [], usage: counts }, '[DONE]'] };
}
