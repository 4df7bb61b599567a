import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from '../../shared/messages.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Caller } from '../harness/tool.ts';
import {
  briefTranscriptOf,
  BYTES_A_TOKEN,
  countToKeep,
  cutMiddle,
  estimateTokens,
  summaryRequest,
  transcriptOf,
} from '../loop/compaction.ts';
import type { History } from '../loop/history.ts';
import type { ModelReply } from '../models/wire.ts';
import { prompt } from '../prompts.ts';
import { factsBlock } from './briefing.ts';
import type { Journal } from './journal.ts';
import type { Answer, Voice } from './voice.ts';

// The rest of the window is left for the reply.
const SHARE_OF_WINDOW = 0.8;
const SHARE_KEPT = 0.25;
const SHARE_SUMMARISED = 0.5;
const SHORTEST_TRANSCRIPT = 4000;
const MOST_TASK_CHARACTERS = 8000;
const OVERFLOW_TRIES = 2;

const isOverflow = (error: unknown): boolean =>
  error instanceof ProblemError && ['contextFull', 'serverContextFull'].includes(error.problem.code);

/** Keeps one agent's history within its limits, by putting a summary in place of the older part. */
export class Compactor {
  readonly #journal: Journal;
  readonly #caller: Caller;
  readonly #history: History;
  readonly #voice: Voice;
  #mostTokens: number;

  constructor(journal: Journal, caller: Caller, voice: Voice) {
    this.#journal = journal;
    this.#caller = caller;
    this.#history = journal.historyOf(caller.agentId);
    this.#voice = voice;
    this.#mostTokens = caller.definition.summaryWindowToken ?? Infinity;
  }

  /** Makes a request, compacting first if the history is over a limit, and again if the provider says that it is. */
  async around(request: () => Promise<ModelReply>): Promise<ModelReply> {
    // Until then there is nothing to compact, and finding the size out may take a request.
    if (this.#history.messages.length > 2) this.#fitTo(await this.#voice.contextTokens());
    if (this.#isOver()) await this.#compact(this.#mostTokens * SHARE_KEPT);
    for (let tries = 0; ; tries++) {
      try {
        return await request();
      } catch (error) {
        if (!isOverflow(error) || tries === OVERFLOW_TRIES || this.#history.messages.length < 2) throw error;
        this.#fitTo(this.#history.tokens);
        // A fallback with a smaller context may have taken over meanwhile.
        this.#fitTo(await this.#voice.contextTokens());
        await this.#compact(tries === 0 ? this.#mostTokens * SHARE_KEPT : 0);
      }
    }
  }

  #fitTo(window = Infinity): void {
    this.#mostTokens = Math.min(this.#mostTokens, window * SHARE_OF_WINDOW);
  }

  #isOver(): boolean {
    const { messages, tokens } = this.#history;
    if (messages.length <= 2) return false;
    if (messages.length > (this.#caller.definition.summaryWindowSize ?? Infinity)) return true;
    // When it is the prompt itself that fills the limit, compacting at every step would gain nothing.
    return tokens > this.#mostTokens && estimateTokens(messages.slice(1)) > this.#mostTokens * SHARE_KEPT;
  }

  async #compact(keptTokens: number): Promise<void> {
    const { agentId, definition } = this.#caller;
    const { messages, dropped } = this.#history;
    const keep = countToKeep(messages, {
      tokens: keptTokens,
      messages: Math.floor((definition.summaryWindowSize ?? Infinity) / 2),
    });
    const older = messages.slice(0, messages.length - keep);
    const { message, usage, cost, asked, stamp } = await this.#summarise(older);

    const file = join(this.#caller.scratch(), 'history.txt');
    writeFileSync(file, transcriptOf([...dropped, ...older]));
    const todos = this.#journal.view.agents[agentId]?.todos ?? [];
    const plan =
      todos.length > 0 ? `Your plan:\n${todos.map(({ status, text }) => `- [${status}] ${text}`).join('\n')}` : '';
    const kept = [plan, factsBlock(this.#journal.view)].filter(Boolean).join('\n\n');
    const text = prompt('prompts/compacted', { file, task: this.#task(), summary: message.text, kept });
    this.#journal.record({
      type: 'history.compacted',
      agentId,
      keep,
      usage,
      cost,
      asked,
      ...stamp,
      answer: message.text,
      message: { role: 'user', text: text.trim() },
    });
  }

  async #summarise(messages: Message[]): Promise<Answer & { asked: { system: string; length: number } }> {
    const whole = briefTranscriptOf(messages);
    const first = Math.min(whole.length, this.#mostTokens * SHARE_SUMMARISED * BYTES_A_TOKEN);
    for (let length = Math.max(first, SHORTEST_TRANSCRIPT); ; length /= 2) {
      try {
        const asked = { system: prompt('prompts/summarise'), length };
        return { ...(await this.#voice.ask(summaryRequest(messages, asked), 'fast')), asked };
      } catch (error) {
        if (!isOverflow(error) || length <= SHORTEST_TRANSCRIPT) throw error;
      }
    }
  }

  /** What was asked, word for word: the first message, and as many of the latest as there is room for. */
  #task(): string {
    const items = this.#journal.view.agents[this.#caller.agentId]?.items ?? [];
    const [first = '', ...later] = items.flatMap((item) =>
      item.kind === 'message' && item.sender !== 'cadre' ? [cutMiddle(item.message.text, MOST_TASK_CHARACTERS)] : [],
    );
    let room = MOST_TASK_CHARACTERS;
    const latest = later.toReversed().filter((text, index) => (room -= text.length) >= 0 || index === 0);
    return [first, ...latest.toReversed()].map((text) => `<message>\n${text}\n</message>`).join('\n');
  }
}
