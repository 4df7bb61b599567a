// What Cadre and a model's process say to each other.

export type Schema = Record<string, unknown>;

interface WireCall {
  id: string;
  function: { name: string; arguments: string };
}

type ChatMessage =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string | null; reasoning_content?: string; tool_calls?: WireCall[] }
  | { role: 'tool'; content: string; tool_call_id: string };

/** As much of Chat Completions as Cadre sends to a model that takes only text. */
export interface ChatBody {
  messages: ChatMessage[];
  tools?: { function: { name: string; description: string; parameters: Schema } }[];
  tool_choice?: 'none';
  temperature?: number;
  top_p?: number;
  max_tokens?: number;
  enable_thinking?: boolean;
}

export interface Chunk {
  choices: { delta: object; finish_reason?: string }[];
  usage?: object;
}

export interface Description {
  contextTokens: number;
  isEmbedding: boolean;
}

export interface ChildApi {
  /** From the file's header, with no weights loaded. */
  describe(): Promise<Description>;
  /** Resolves after the last chunk. */
  chat(id: number, body: ChatBody): Promise<void>;
  embed(id: number, texts: string[]): Promise<number[][]>;
  stop(id: number): void;
}

export interface ParentApi {
  hear(id: number, chunk: Chunk): void;
}
