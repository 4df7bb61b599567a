import { fork } from 'node:child_process';
import { type BirpcReturn, createBirpc } from 'birpc';
import { messageOf, ProblemError } from '../../../shared/problems.ts';
import { type Child, supervise } from '../../desktop/child.ts';
import { distPath } from '../../paths.ts';
import type { ChildApi, Chunk, ParentApi } from './protocol.ts';

const IDLE_MS = 10 * 60_000;

export interface Launch {
  model: string;
  file: string;
  mostTokens: number;
  env: NodeJS.ProcessEnv;
}

type Work<Result> = (api: ChildApi, id: number) => Promise<Result>;

/** One model's process. It listens on no port, so nothing but Cadre can reach it. */
class ModelProcess implements AsyncDisposable {
  isOver = false;
  readonly #model: string;
  readonly #child: Child;
  readonly #api: BirpcReturn<ChildApi, ParentApi>;
  readonly #hearers = new Map<number, ((chunk: Chunk) => void) | undefined>();
  #lastId = 0;
  #idle?: NodeJS.Timeout;

  constructor({ model, file, mostTokens, env }: Launch) {
    const process = fork(distPath('embedded-model.js'), [file, String(mostTokens)], {
      // Inside the app, the executable that `fork` starts is Electron's.
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#model = model;
    this.#child = supervise(process, () => process.kill('SIGKILL'));
    this.#api = createBirpc<ChildApi, ParentApi>(
      { hear: (id, chunk) => this.#hearers.get(id)?.(chunk) },
      { post: (message) => process.send(message, () => {}), on: (hear) => process.on('message', hear), timeout: -1 },
    );
    void this.#child.ended.then((detail) => {
      this.isOver = true;
      this.#api.$close(new ProblemError('embeddedCrashed', { model, detail }));
    });
  }

  async use<Result>(work: Work<Result>, signal?: AbortSignal, hear?: (chunk: Chunk) => void): Promise<Result> {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const stop = (): void => void this.#api.stop(id).catch(() => {});
    clearTimeout(this.#idle);
    this.#hearers.set(id, hear);
    signal?.addEventListener('abort', stop);
    try {
      return await work(this.#api, id);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ProblemError) throw error;
      // Whatever it had loaded by then is of no use, and may be gigabytes.
      await this[Symbol.asyncDispose]();
      throw new ProblemError('embeddedFailed', { model: this.#model, detail: messageOf(error).slice(0, 300) });
    } finally {
      signal?.removeEventListener('abort', stop);
      this.#hearers.delete(id);
      if (this.#hearers.size === 0) this.#idle = setTimeout(() => void this[Symbol.asyncDispose](), IDLE_MS).unref();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isOver = true;
    await this.#child[Symbol.asyncDispose]();
  }
}

/** The processes that all agents share. One that has crashed or gone idle is started again at its next use. */
export class ModelProcesses implements AsyncDisposable {
  readonly #running = new Map<string, ModelProcess>();

  of(launch: Launch): ModelProcess {
    const key = `${launch.mostTokens} ${launch.file}`;
    const known = this.#running.get(key);
    const running = known && !known.isOver ? known : new ModelProcess(launch);
    this.#running.set(key, running);
    return running;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#running.values()].map((each) => each[Symbol.asyncDispose]()));
  }
}
