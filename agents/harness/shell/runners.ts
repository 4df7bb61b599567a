import { randomBytes } from 'node:crypto';
import { type Launch, Runner } from './runner.ts';

export interface Lease {
  runner: Runner;
  /** What it calls itself at the proxy. */
  name: string;
  /** Runners with the same key can run each other's commands. */
  key: string;
  /** Lasts as long as the runner can run anything. */
  held: DisposableStack;
}

// An agent's next command is quicker in a shell that is already there, but each costs memory.
const MOST_IDLE = 4;

/** A run's resident shells, busy or idle. */
export class Runners implements AsyncDisposable {
  readonly #all = new Set<Lease>();
  readonly #idle = new Set<Lease>();

  /** Takes over `held`. */
  take(key: string, held: DisposableStack, launch: (name: string) => Launch): Lease {
    const idle = [...this.#idle].find((lease) => lease.key === key && !lease.runner.isStopping);
    if (idle && this.#idle.delete(idle)) return idle;
    const name = randomBytes(4).toString('hex');
    const lease = { name, key, runner: new Runner(launch(name)), held: held.move() };
    this.#all.add(lease);
    void lease.runner.gone.then(() => {
      this.#all.delete(lease);
      this.#idle.delete(lease);
      lease.held.dispose();
    });
    return lease;
  }

  /** For a runner whose command has ended and left nothing. */
  giveBack(lease: Lease): void {
    if (lease.runner.isStopping) return;
    this.#idle.add(lease);
    for (const oldest of [...this.#idle].slice(0, -MOST_IDLE)) this.#retire(oldest);
  }

  rest(): void {
    for (const lease of this.#idle) this.#retire(lease);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#all].map(({ runner }) => runner.stop()));
  }

  #retire(lease: Lease): void {
    this.#idle.delete(lease);
    lease.held.dispose();
    void lease.runner.stop();
  }
}
