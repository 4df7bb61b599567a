import type { OpenAI } from 'openai';
import type { AssistantMessage, ImageRef, Message, Usage } from '../../shared/messages.ts';

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** What an agent's requests are made with that neither its events nor its definition tell. */
export interface Setup {
  api: 'chat' | 'responses';
  origin: string;
  tools: ToolSpec[];
}

/** A request in one API's form. `options.body` is all of it, as it is sent. */
export interface Encoded<Params> {
  params: Params;
  options: { body: Buffer; headers: Record<string, string> };
}

export interface ModelRequest {
  model: string;
  /** An agent's own, such as the temperature. */
  options?: Record<string, unknown>;
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
  /** The tools stay listed, for the cache's sake, but may not be called. */
  wordsOnly?: boolean;
  /** The work is pointless without them, so a model that refuses images fails instead of going on blind. */
  needsImages?: boolean;
  /** The same for all requests that share a history. */
  cacheKey?: string;
  imageUrl: (image: ImageRef) => string;
}

export interface ModelReply {
  message: AssistantMessage;
  usage?: Usage;
  /** In US dollars, when the provider itself says. */
  cost?: number;
  /** It stopped at the model's output limit. Its calls, which may be incomplete, have been dropped. */
  cutOff: boolean;
}

export interface StreamWatcher {
  signal: AbortSignal;
  /** Something arrived. A model may pause far longer while `thinking` than while `writing`. */
  progress(phase: 'thinking' | 'writing'): void;
  delta(part: 'text' | 'reasoning', text: string): void;
}

/** One attempt at a request, in one API's format. It throws unless the reply reached its end. */
export type Wire = (client: OpenAI, request: ModelRequest, watcher: StreamWatcher) => Promise<ModelReply>;

/** Who may be sent a reply's provider state again: the same model, by the same API, at the same address. */
export const originOf = (api: string, client: OpenAI, model: string): string => `${api} ${client.baseURL} ${model}`;

export const userText = ({ text, attached }: { text: string; attached?: string }): string =>
  attached ? `${text}\n\n${attached}` : text;

/** Some servers refuse a whole history for one call with broken arguments. Its result already names the mistake. */
export function validArguments(json: string): string {
  try {
    JSON.parse(json);
    return json;
  } catch {
    return '{}';
  }
}

/** Only options that tune a reply are sent. Any other could change what is asked, or be refused. */
export function tuningOf({ options = {} }: ModelRequest, names: string[]): object {
  const entries = Object.entries(options).map(
    ([key, value]) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), value] as const,
  );
  return Object.fromEntries(entries.filter(([key]) => names.includes(key)));
}
