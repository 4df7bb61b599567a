import { randomBytes } from 'node:crypto';
import type { ToolCall, Usage } from '../../shared/messages.ts';
import type { StreamWatcher } from './wire.ts';

// These are looser than the package's own types, because compatible servers leave out and add fields.
interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | null } | null;
  extra_content?: unknown;
}

interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  cost?: number;
}

interface Delta {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallDelta[] | null;
}

export interface ChatChunk {
  choices?: { delta?: Delta; finish_reason?: string | null; usage?: ChatUsage | null }[] | null;
  usage?: ChatUsage | null;
}

/** What a provider needs back with a reply, beyond its text and calls. */
export interface ChatReplay {
  /** The field in which the reasoning came. */
  reasoningField?: 'reasoning_content' | 'reasoning';
  reasoningDetails?: ReasoningDetail[];
  /** Each call's `extra_content`, where Gemini puts its thought signature. */
  callExtras?: unknown[];
}

interface PartialCall extends ToolCall {
  index?: number | null;
  extra?: unknown;
}

/** Builds one reply from the chunks of a Chat Completions stream. */
export class ChatAccumulator {
  text = '';
  reasoning = '';
  finishReason?: string;
  usage?: Usage;
  cost?: number;
  readonly #calls: PartialCall[] = [];
  readonly #replay: ChatReplay = {};
  readonly #watcher: Omit<StreamWatcher, 'signal'>;

  constructor(watcher: Omit<StreamWatcher, 'signal'>) {
    this.#watcher = watcher;
  }

  add(chunk: ChatChunk): void {
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage;
    if (usage) this.#addUsage(usage);
    if (choice?.finish_reason) this.finishReason = choice.finish_reason;
    if (!choice?.delta) return;

    this.#addReasoning(choice.delta);
    const { content, refusal } = choice.delta;
    const text = (Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content) || refusal;
    if (text) {
      this.text += text;
      this.#watcher.progress('writing');
      this.#watcher.delta('text', text);
    }
    for (const delta of choice.delta.tool_calls ?? []) {
      const call = this.#callFor(delta);
      call.id ||= delta.id ?? '';
      call.name ||= delta.function?.name ?? '';
      call.arguments += delta.function?.arguments ?? '';
      call.extra ??= delta.extra_content;
      this.#watcher.progress('writing');
    }
  }

  /** Each with an id of its own, which results need and some servers do not give. */
  calls(): ToolCall[] {
    const taken = new Set(['']);
    return this.#calls.map((call) => {
      const id = taken.has(call.id) ? `call_${randomBytes(8).toString('hex')}` : call.id;
      taken.add(id);
      return { id, name: call.name || 'unnamed', arguments: call.arguments };
    });
  }

  replay(): ChatReplay | undefined {
    const extras = this.#calls.map(({ extra }) => extra);
    const replay = extras.some(Boolean) ? { ...this.#replay, callExtras: extras } : this.#replay;
    return Object.keys(replay).length > 0 ? replay : undefined;
  }

  /** By index, else by id, else the last call; unless the delta plainly begins another. */
  #callFor({ index, id, function: called }: CallDelta): PartialCall {
    const name = called?.name;
    const known =
      typeof index === 'number'
        ? this.#calls.findLast((call) => call.index === index)
        : (id && this.#calls.find((call) => call.id === id)) || this.#calls.at(-1);
    const beginsAnother = name && known?.name && (id ? id !== known.id : typeof index !== 'number');
    if (known && !beginsAnother) return known;
    const call = { index, id: '', name: '', arguments: '' };
    this.#calls.push(call);
    return call;
  }

  #addReasoning(delta: Delta): void {
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const text = delta[field];
    if (text) {
      this.reasoning += text;
      this.#replay.reasoningField = field;
      this.#watcher.progress('thinking');
      this.#watcher.delta('reasoning', text);
    }
    for (const detail of delta.reasoning_details ?? []) {
      const details = (this.#replay.reasoningDetails ??= []);
      const last = details.at(-1);
      const part = detail.type === 'reasoning.summary' ? 'summary' : 'text';
      const continues =
        last?.type === detail.type && last?.index === detail.index && detail.type !== 'reasoning.encrypted';
      if (last && continues) Object.assign(last, detail, { [part]: (last[part] ?? '') + (detail[part] ?? '') });
      else details.push(detail);
      this.#watcher.progress('thinking');
    }
  }

  #addUsage({
    prompt_tokens: input = 0,
    completion_tokens: output = 0,
    prompt_tokens_details: details,
    cost,
  }: ChatUsage): void {
    this.usage = {
      input,
      output,
      cacheRead: details?.cached_tokens ?? 0,
      cacheWrite: details?.cache_write_tokens ?? 0,
    };
    this.cost = typeof cost === 'number' ? cost : undefined;
  }
}
