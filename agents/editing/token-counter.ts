import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { distPath } from '../paths.ts';

const IDLE_MS = 60_000;

/** Counts with OpenAI's o200k vocabulary, in a thread that ends when it has been idle for a while. */
export class TokenCounter implements AsyncDisposable {
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  count(texts: string[]): Promise<number[]> {
    const counted = this.#queue.then(() => this.#ask(texts));
    this.#queue = counted.catch(() => this[Symbol.asyncDispose]());
    return counted;
  }

  async #ask(texts: string[]): Promise<number[]> {
    clearTimeout(this.#idle);
    this.#worker ??= new Worker(distPath('token-worker.js'));
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin.
    this.#worker.postMessage(texts);
    const [counts] = await once(this.#worker, 'message');
    this.#idle = setTimeout(() => void this[Symbol.asyncDispose](), IDLE_MS).unref();
    return counts;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    await worker?.terminate();
  }
}
