import type { ChatHistoryItem, ChatModelResponse } from 'node-llama-cpp';
import type { ChatBody, Schema } from '../protocol.ts';
import { withNulls } from './grammar.ts';

export const schemaFor = ({ tools }: ChatBody, name: string): Schema =>
  tools?.find((tool) => tool.function.name === name)?.function.parameters ?? {};

/** The library keeps all the steps between two messages as one response, with each result inside its call. */
export function historyOf(body: ChatBody): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  function response(): ChatModelResponse['response'] {
    const last = history.at(-1);
    if (last?.type === 'model') return last.response;
    history.push({ type: 'model', response: [] });
    return response();
  }

  body.messages.forEach((message, at) => {
    if (message.role === 'tool') return;
    if (message.role !== 'assistant') return void history.push({ type: message.role, text: message.content });
    const { content, reasoning_content: thought, tool_calls: calls = [] } = message;
    const parts = response();
    const results = body.messages.slice(at + 1, at + 1 + calls.length);
    if (thought) parts.push({ type: 'segment', segmentType: 'thought', text: thought, ended: true });
    if (content) parts.push(content);
    calls.forEach(({ id, function: { name, arguments: json } }, index) =>
      parts.push({
        type: 'functionCall',
        name,
        params: withNulls(JSON.parse(json), schemaFor(body, name)),
        result: results.find((each) => each.role === 'tool' && each.tool_call_id === id)?.content ?? '',
        startsNewChunk: index === 0,
      }),
    );
  });
  response();
  return history;
}
