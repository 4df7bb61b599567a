/** A picture in the store. Events carry this instead of the bytes, so they stay small. */
export interface ImageRef {
  id: string;
  mediaType: string;
}

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which may not be valid JSON. */
  arguments: string;
}

export interface UserMessage {
  role: 'user';
  text: string;
  /** What the `@file` mentions in `text` held. Sent to the model, not shown. */
  attached?: string;
  /** The lines of memory that `attached` holds. Shown, and not sent again. */
  recalled?: string[];
  images?: ImageRef[];
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  reasoning?: string;
  calls: ToolCall[];
  /** Provider state, such as signed reasoning, which goes back only to the `origin` that made it. */
  replay?: { origin: string; data: unknown };
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  text: string;
  images?: ImageRef[];
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface Usage {
  /** All input tokens, cached ones included. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}
