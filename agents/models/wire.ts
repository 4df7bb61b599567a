import type { AssistantMessage, ImageRef, Message, Usage } from '../../shared/messages.ts';
import type { Api, PresetId } from '../../shared/providers.ts';
import type { Endpoint, Place } from './endpoint.ts';

export interface ToolSpec {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** Whom a request is encoded for. */
export interface Target {
  /** Who may be sent a reply's provider state again: the same model, by the same API, at the same address. */
  origin: string;
  preset?: PresetId;
}

/** What an agent's requests are made with that neither its events nor its definition tell. */
export interface Setup extends Target {
  api: Api;
  tools: ToolSpec[];
  /** The name at the provider, where the settings have another. */
  model?: string;
  /** Those that the settings give the model. */
  options?: ModelRequest['options'];
}

export interface ModelRequest {
  model: string;
  /** The model's own, then the agent's, such as the temperature. */
  options?: Record<string, unknown>;
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
  /** The tools stay listed, for the cache's sake, but may not be called. */
  wordsOnly?: boolean;
  /** Present for a model that takes no images: what is sent instead of each, by its id. */
  descriptions?: ReadonlyMap<string, string>;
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
export type Wire = (endpoint: Endpoint, request: ModelRequest, watcher: StreamWatcher) => Promise<ModelReply>;

export const targetOf = ({ api, baseUrl, preset }: Place, model: string): Target => ({
  origin: `${api} ${baseUrl} ${model}`,
  preset,
});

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
