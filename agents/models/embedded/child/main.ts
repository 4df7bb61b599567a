// The process that holds one model, since llama.cpp ends whatever hosts it on a bad file or a full memory.
import { createBirpc } from 'birpc';
import PQueue from 'p-queue';
import type { ChildApi, ParentApi } from '../protocol.ts';
import { complete } from './complete.ts';
import { Weights } from './weights.ts';

const [file = '', mostTokens] = process.argv.slice(2);
const weights = new Weights(file, Number(mostTokens));
// There is one context, so agents take turns.
const queue = new PQueue({ concurrency: 1 });
const stoppers = new Map<number, AbortController>();

async function inTurn<Result>(id: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopper = new AbortController();
  stoppers.set(id, stopper);
  try {
    // Given the signal itself, the queue would start the next one before this one had let go of the context.
    return await queue.add(async () => (stopper.signal.throwIfAborted(), work(stopper.signal)));
  } finally {
    stoppers.delete(id);
  }
}

const parent = createBirpc<ParentApi, ChildApi>(
  {
    describe: () => weights.describe(),
    chat: (id, body) =>
      inTurn(id, async (signal) =>
        complete(await weights.chat(), body, signal, (chunk) => void parent.$callEvent('hear', id, chunk)),
      ),
    embed: (id, texts) => inTurn(id, (signal) => weights.embed(texts, signal)),
    stop: (id) => stoppers.get(id)?.abort(),
  },
  { post: (message) => process.send?.(message), on: (receive) => process.on('message', receive) },
);

// The channel closes however Cadre ends. An ordinary exit would wait for llama.cpp's threads.
const die = (): boolean => process.kill(process.pid, 'SIGKILL');
process.on('disconnect', die);
if (!process.connected) die();
// Ctrl+C in a terminal reaches this process too, and is for Cadre to act on.
process.on('SIGINT', () => {});
