import type { Outcome } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { ModelReply } from '../models/wire.ts';
import { prompt } from '../prompts.ts';

const MOST_IDENTICAL_FAILURES = 5;
const MOST_WORDLESS_CUTS = 3;
const MOST_RETHINKS = 2;

/** All that the loop knows of the world. Whoever provides these keeps the history. */
export interface LoopWorld {
  callModel(options?: { wordsOnly: boolean }): Promise<ModelReply>;
  callTool(call: ToolCall): Promise<ToolResult>;
  /** Adds a message from Cadre to the history. */
  tell(text: string): void;
  /** Moves what the user typed meanwhile into the history. Returns whether there was any. */
  deliverMail(): boolean;
  /** Waits for mail that is known to be on its way. */
  awaitMail(): Promise<void>;
  maxSteps: number;
  /** Whether the agent decides at its limit if it goes on. */
  autoRethink?: boolean;
  /** A reply from before a crash, with only the calls that are still to be made. It is the first step. */
  unfinished?: ModelReply;
  signal: AbortSignal;
}

/** One agent's observe-decide-act loop. It throws when the model cannot be had, or when stopped. */
export async function runLoop(world: LoopWorld): Promise<Outcome> {
  const { maxSteps } = world;
  const lastStep = maxSteps * (world.autoRethink ? 1 + MOST_RETHINKS : 1);
  const repeats = repeatCounter();
  let answerSoFar = '';
  let wordlessCuts = 0;
  for (let step = 1; step <= lastStep; step++) {
    world.signal.throwIfAborted();
    const rethinking = step > maxSteps && (step - 1) % maxSteps === 0;
    if (rethinking) world.tell(prompt('prompts/rethink', { steps: step - 1, more: maxSteps }));
    const { message, cutOff } = (step === 1 && world.unfinished) || (await nextReply(world));
    const text = answerSoFar + message.text;
    answerSoFar = cutOff ? text : '';
    wordlessCuts = cutOff && !message.text ? wordlessCuts + 1 : 0;

    if (wordlessCuts === MOST_WORDLESS_CUTS) return { status: 'failed', text, problem: { code: 'replyTooLong' } };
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
    } else if (!(await hasLastMail(world))) {
      return rethinking ? atLimit(step - 1, text) : { status: 'done', text };
    }
  }
  return handBack(world, lastStep);
}

function nextReply(world: LoopWorld): Promise<ModelReply> {
  world.deliverMail();
  return world.callModel();
}

async function hasLastMail(world: LoopWorld): Promise<boolean> {
  if (world.deliverMail()) return true;
  await world.awaitMail();
  return world.deliverMail();
}

const atLimit = (steps: number, text: string): Outcome => ({
  status: 'limit',
  text,
  problem: { code: 'stepLimit', params: { steps } },
});

/** At the limit the agent gets one more reply, in words only, to say what it did and what remains. */
async function handBack(world: LoopWorld, steps: number): Promise<Outcome> {
  world.signal.throwIfAborted();
  world.tell(prompt('prompts/step-limit', { steps }));
  const reply = await world.callModel({ wordsOnly: true }).catch(() => world.signal.throwIfAborted());
  return atLimit(steps, reply?.message.text ?? '');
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
    const allFailed = results.every(({ failure, view }) => failure ?? (view?.kind === 'command' && view.exitCode));
    const failed = allFailed ? calls.map((call) => call.name + call.arguments).join() : '';
    count = failed ? (failed === last ? count : 0) + 1 : 0;
    last = failed;
    return count;
  };
}
