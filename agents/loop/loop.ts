import type { Outcome } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { ModelReply } from '../models/wire.ts';
import { prompt } from '../prompts.ts';

const MOST_IDENTICAL_FAILURES = 5;

/** All that the loop knows of the world. Whoever provides these keeps the history. */
export interface LoopWorld {
  callModel(options?: { wordsOnly: boolean }): Promise<ModelReply>;
  callTool(call: ToolCall): Promise<ToolResult>;
  /** Adds a message from Cadre to the history. */
  tell(text: string): void;
  /** Moves what the user typed meanwhile into the history. Returns whether there was any. */
  deliverMail(): boolean;
  maxSteps: number;
  signal: AbortSignal;
}

/** One agent's observe-decide-act loop. It throws when the model cannot be had, or when stopped. */
export async function runLoop(world: LoopWorld): Promise<Outcome> {
  const repeats = repeatCounter();
  let answerSoFar = '';
  for (let step = 1; step <= world.maxSteps; step++) {
    world.signal.throwIfAborted();
    world.deliverMail();
    const { message, cutOff } = await world.callModel();
    const text = answerSoFar + message.text;
    answerSoFar = cutOff ? text : '';

    if (cutOff) {
      world.tell(prompt('prompts/cut-off'));
    } else if (message.calls.length > 0) {
      const results = await allEnded(message.calls.map((call) => world.callTool(call)));
      if (repeats(message.calls, results) >= MOST_IDENTICAL_FAILURES) {
        return {
          status: 'failed',
          text,
          problem: { code: 'repeatedFailure', params: { times: MOST_IDENTICAL_FAILURES } },
        };
      }
    } else if (!world.deliverMail()) {
      return { status: 'done', text };
    }
  }
  return handBack(world);
}

/** At the limit the agent gets one more reply, in words only, to say what it did and what remains. */
async function handBack(world: LoopWorld): Promise<Outcome> {
  world.signal.throwIfAborted();
  world.tell(prompt('prompts/step-limit', { steps: world.maxSteps }));
  const reply = await world.callModel({ wordsOnly: true }).catch(() => world.signal.throwIfAborted());
  return {
    status: 'limit',
    text: reply?.message.text ?? '',
    problem: { code: 'stepLimit', params: { steps: world.maxSteps } },
  };
}

/** As `Promise.all`, but a rejection waits for the rest, so that no call outlives its agent. */
async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Counts the steps in a row that made the same calls and saw them all fail. */
function repeatCounter(): (calls: ToolCall[], results: ToolResult[]) => number {
  let last = '';
  let count = 0;
  return (calls, results) => {
    const failed = results.every(({ failure }) => failure)
      ? calls.map((call) => call.name + call.arguments).join()
      : '';
    count = failed ? (failed === last ? count : 0) + 1 : 0;
    last = failed;
    return count;
  };
}
