import {
  type ChatModelFunctions,
  type LlamaChat,
  type LlamaChatResponseChunk,
  LlamaJsonSchemaValidationError,
} from 'node-llama-cpp';
import type { ChatBody, Chunk } from '../protocol.ts';
import { grammarOf, withoutNulls } from './grammar.ts';
import { historyOf, schemaFor } from './history.ts';

const SHORTEST_REPLY = 128;
// For the marks around a call, which the library adds without counting them.
const MARK_TOKENS = 32;
const MOST_CALLS = 8;
// Greedy decoding makes small models repeat themselves.
const TEMPERATURE = 0.6;
const FULL = 'model_context_window_exceeded';

const ending = (reason: string): Chunk => ({ choices: [{ delta: {}, finish_reason: reason }] });

const functionsOf = ({ tools = [], tool_choice: choice }: ChatBody): ChatModelFunctions | undefined =>
  tools.length === 0 || choice === 'none'
    ? undefined
    : Object.fromEntries(
        tools.map(({ function: { name, description, parameters } }) => [
          name,
          { description, params: grammarOf(parameters) },
        ]),
      );

/** Answers one request in Chat Completions chunks. What the context already holds of it is not read again. */
export async function complete(
  chat: LlamaChat,
  body: ChatBody,
  signal: AbortSignal,
  send: (chunk: Chunk) => void,
): Promise<void> {
  const { sequence, model, chatWrapper } = chat;
  const [chatHistory, functions] = [historyOf(body), functionsOf(body)];
  const prompt = chatWrapper
    .generateContextState({ chatHistory, availableFunctions: functions, documentFunctionParams: true })
    .contextText.tokenize(model.tokenizer);
  const room = sequence.contextSize - prompt.length - MARK_TOKENS;
  if (room < SHORTEST_REPLY) return send(ending(FULL));

  const before = sequence.tokenMeter.getState();
  const cached = sequence.compareContextTokens(prompt).firstDifferentIndex;
  const say = (delta: object): void => send({ choices: [{ delta }] });
  // Left to itself, the library would drop the oldest messages and tell nobody.
  const overflow = new Error('The context is full');
  const reply = await chat
    .generateResponse(chatHistory, {
      signal,
      maxTokens: Math.min(room, body.max_tokens ?? Infinity),
      temperature: body.temperature ?? TEMPERATURE,
      topP: body.top_p,
      // An edit has to repeat the text that it replaces.
      repeatPenalty: false,
      // Thinking takes minutes on a processor, so it is for those who ask.
      budgets: body.enable_thinking ? undefined : { thoughtTokens: 0 },
      contextShift: { size: 1, strategy: () => Promise.reject(overflow) },
      onResponseChunk: ({ segmentType, text }: LlamaChatResponseChunk) =>
        say(segmentType === 'thought' ? { reasoning_content: text } : { content: text }),
      ...(functions && {
        functions,
        documentFunctionParams: true,
        maxParallelFunctionCalls: MOST_CALLS,
        // Its arguments follow once they are whole. This shows the watchdog that it is being written.
        onFunctionCallParamsChunk: ({ callIndex: index, functionName: name }) =>
          say({ tool_calls: [{ index, function: { name } }] }),
      }),
    })
    .catch((error: unknown) => {
      if (error === overflow) return FULL;
      // Its grammar lets through a few values that its check then refuses. Another try may do better.
      if (error instanceof LlamaJsonSchemaValidationError) return 'error';
      throw error;
    });
  if (typeof reply === 'string') return send(ending(reply));

  const calls = (reply.functionCalls ?? []).map(({ functionName: name, params }, index) => ({
    index,
    function: { name, arguments: JSON.stringify(withoutNulls(params ?? {}, schemaFor(body, name))) },
  }));
  send({
    choices: [
      { delta: { tool_calls: calls }, finish_reason: reply.metadata.stopReason === 'maxTokens' ? 'length' : 'stop' },
    ],
    usage: {
      prompt_tokens: prompt.length,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: sequence.tokenMeter.diff(before).usedOutputTokens,
      cost: 0,
    },
  });
}
