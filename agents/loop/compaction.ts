import type { Message } from '../../shared/messages.ts';

// Code and English take about four bytes a token and Chinese three, so this errs on the large side.
export const BYTES_A_TOKEN = 3;
export const TOKENS_AN_IMAGE = 1500;
const LONGEST_RESULT = 3000;

function tokensOf(message: Message): number {
  const texts =
    message.role === 'assistant'
      ? [message.text, message.reasoning ?? '', ...message.calls.map((call) => call.arguments)]
      : [message.text, (message.role === 'user' && message.attached) || ''];
  const images = message.role === 'assistant' ? 0 : (message.images?.length ?? 0);
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / BYTES_A_TOKEN + images * TOKENS_AN_IMAGE;
}

export const estimateTokens = (messages: readonly Message[]): number =>
  messages.reduce((sum, message) => sum + tokensOf(message), 0);

/** How many of the latest messages fit `room`. They never begin with a result, which would lose its call. */
export function countToKeep(messages: readonly Message[], room: { tokens: number; messages: number }): number {
  let tokens = 0;
  let keep = 0;
  // The first is never kept, so that compacting always drops something.
  for (const [index, message] of messages.slice(1).toReversed().entries()) {
    tokens += tokensOf(message);
    if (tokens > room.tokens || index >= room.messages) break;
    if (message.role !== 'tool') keep = index + 1;
  }
  return keep;
}

export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.ceil(length / 2);
  return `${text.slice(0, half)}\n[…]\n${text.slice(-half)}`.toWellFormed();
}

/** Messages as plain text. A call or a result longer than `longest` loses its middle. */
export function transcriptOf(messages: readonly Message[], longest = Infinity): string {
  const blocks = messages.flatMap((message) => {
    if (message.role === 'user') return [`[message]\n${message.text}\n${cutMiddle(message.attached ?? '', longest)}`];
    if (message.role === 'tool') return [`[result]\n${cutMiddle(message.text, longest)}`];
    const calls = message.calls.map((call) => `[call] ${call.name} ${cutMiddle(call.arguments, longest)}`);
    return [...(message.text ? [`[agent]\n${message.text}`] : []), ...calls];
  });
  return blocks.map((block) => block.trimEnd()).join('\n\n');
}

/** Asks for a summary of `messages`, whose transcript is cut to `length`. */
export function summaryRequest(
  messages: readonly Message[],
  { system, length }: { system: string; length: number },
): { system: string; messages: Message[] } {
  const text = `<transcript>\n${cutMiddle(briefTranscriptOf(messages), length)}\n</transcript>\n\nWrite the summary.`;
  return { system, messages: [{ role: 'user', text }] };
}

export const briefTranscriptOf = (messages: readonly Message[]): string => transcriptOf(messages, LONGEST_RESULT);
