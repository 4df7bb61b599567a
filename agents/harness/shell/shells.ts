import { totalmem } from 'node:os';
import type { BackgroundProcess } from '../../../shared/sandbox.ts';
import { type AgentView, agentView, keyOf, type RunFolders } from '../sandbox/agent-view.ts';
import { disarm } from '../sandbox/disarm.ts';
import { Entrance } from '../sandbox/network/entrance.ts';
import { HostGate } from '../sandbox/network/host-gate.ts';
import type { Dial } from '../sandbox/network/proxy.ts';
import { holdPlaceholders } from '../sandbox/placeholders.ts';
import { kilobytesOf, portsOf } from '../sandbox/proc.ts';
import { openSandbox, type Sandbox } from '../sandbox/sandbox.ts';
import { findSandbox, type Means } from '../sandbox/status.ts';
import { type Caller, ToolError } from '../tool.ts';
import { Job, type Needs } from './job.ts';
import { unconfined } from './runner.ts';
import { type Lease, Runners } from './runners.ts';

const INSPECTION_MS = 500;

export interface RunPlaces extends RunFolders {
  onChange: (processes: BackgroundProcess[]) => void;
}

/** A run's commands, and the processes that they leave running. */
export class Shells implements AsyncDisposable {
  readonly entrance = new Entrance(() => this.#sandbox?.gateway);
  readonly #places: RunPlaces;
  readonly #runners = new Runners();
  readonly #gate = new HostGate();
  /** The jobs that have not ended, by their runner's name. */
  readonly #live = new Map<string, Job>();
  /** Those that have ended stay, for their last output. */
  readonly #background: Job[] = [];
  #listed: BackgroundProcess[] = [];
  #opening?: Promise<Sandbox>;
  #sandbox?: Sandbox;
  #closing: Promise<unknown> = Promise.resolve();
  #starting = 0;
  #inspection?: NodeJS.Timeout;
  #disposed = false;

  constructor(places: RunPlaces) {
    this.#places = places;
  }

  get processes(): BackgroundProcess[] {
    return this.#listed;
  }

  /** Starts a command: in the sandbox, unless it has leave to go without or there is none. */
  async start(command: string, caller: Caller, needs: Needs, signal: AbortSignal): Promise<Job> {
    this.#starting++;
    try {
      const found = needs.unsandboxed ? undefined : await findSandbox(caller.env, caller.settings);
      const sandbox = found && !('code' in found) ? await this.#open(found) : undefined;
      using lent = new DisposableStack();
      lent.use(await sandbox?.connect(needs.ports ?? []));
      signal.throwIfAborted();
      if (this.#disposed) throw new Error('The run is closed.');

      const view = sandbox && agentView(caller, this.#places, needs);
      using held = sandbox && view ? holdPlaceholders(view, sandbox) : new DisposableStack();
      const lease = this.#runners.take(view ? keyOf(view) : '', held, (name) =>
        sandbox && view ? sandbox.launch(view, caller.env, name) : unconfined(caller.env),
      );
      const place = { runner: lease.runner, confined: sandbox !== undefined, cellProc: sandbox?.proc };
      const job = new Job(command, caller, needs, place);
      this.#follow(job, lease, lent.move(), view);
      job.start();
      return job;
    } finally {
      this.#starting--;
    }
  }

  /** Gives a job an id, and lists it for as long as it runs. */
  leaveRunning(job: Job): number {
    job.id ??= this.#background.push(job);
    this.#list();
    return job.id;
  }

  job(id: number): Job {
    const job = this.#background[id - 1];
    if (job) return job;
    const running = this.#listed.map((each) => `${each.id} (${each.command.slice(0, 60)})`).join(', ');
    throw new ToolError(
      `There is no process ${id}.`,
      running ? `Use one of: ${running}.` : 'Start it again.',
      'invalid',
    );
  }

  /** Whether a server is there on the network that `job` is on. An earlier command's does not count. */
  async isListening(port: number, job: Job): Promise<boolean> {
    const gateway = job.confined ? this.#sandbox?.gateway : undefined;
    if (!(gateway ? gateway.listenerOn(port) : await this.entrance.isListening(port))) return false;
    const holds = (each: Job): boolean => each.confined === job.confined && portsOf(each.processes()).includes(port);
    const holder = holds(job) ? undefined : this.#background.find(holds);
    if (holder) job.note(`Process ${holder.id} already listens on port ${port}.`);
    return !holder;
  }

  /** Lets the user's own browser reach a port in the sandbox. Gives the port to open. */
  forwardPort(port: number): Promise<number> {
    return this.entrance.forward(port);
  }

  stopProcess(id: number): void {
    void this.#background[id - 1]?.stop();
  }

  /** Lets go of the runners that hold nothing, and of the cell if nothing runs in it. */
  rest(): void {
    this.#gate.forgetRefusals();
    this.#runners.rest();
    if (this.#live.size === 0 && this.#starting === 0) this.#closeSandbox();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#disposed = true;
    // Those at work get their second to end politely, which closing the cell would not give them.
    await Promise.all([...this.#live.values()].map((job) => job.stop()));
    this.#closeSandbox();
    await Promise.all([this.#runners[Symbol.asyncDispose](), this.#closing, this.entrance[Symbol.asyncDispose]()]);
  }

  #open(means: Means): Promise<Sandbox> {
    if (this.#disposed) throw new Error('The run is closed.');
    if (this.#opening) return this.#opening;
    // Java gives no name to a proxy. Its connection is taken for that of the latest command with a call waiting.
    const dial: Dial = (destination) => {
      const jobs = [...this.#live.values()].filter(({ confined }) => confined);
      const job =
        this.#live.get(destination.client ?? '') ?? jobs.findLast(({ attendant }) => attendant) ?? jobs.at(-1);
      return this.#gate.dial(destination, job);
    };
    const opening = openSandbox(means, this.#places, dial);
    const forget = (): void => {
      if (this.#opening === opening) this.#closeSandbox();
    };
    this.#opening = opening;
    opening.then((sandbox) => {
      if (this.#opening === opening) this.#sandbox = sandbox;
      void sandbox.ended?.then(forget);
    }, forget);
    return opening;
  }

  #closeSandbox(): void {
    const closing = this.#opening?.then((sandbox) => sandbox[Symbol.asyncDispose]());
    this.#closing = Promise.allSettled([this.#closing, closing]);
    this.#opening = undefined;
    this.#sandbox = undefined;
  }

  #follow(job: Job, lease: Lease, lent: Disposable, view?: AgentView): void {
    this.#live.set(lease.name, job);
    this.#inspection ??= setInterval(() => this.#inspect(), INSPECTION_MS).unref();
    job.on('change', () => {
      if (view) disarm(job, view);
      if (job.state !== 'ended') return;
      this.#live.delete(lease.name);
      lent[Symbol.dispose]();
      // Input that it did not read must not reach another command.
      if (job.interactive || job.id) void lease.runner.stop();
      else this.#runners.giveBack(lease);
      if (!job.id) return;
      this.#list();
      this.entrance.dropIdleForwards();
    });
  }

  /** A limit on address space would break V8 and the JVM, and cgroups need rights, so memory is watched instead. */
  #inspect(): void {
    for (const job of this.#live.values()) {
      const limit = job.caller.settings.sandbox.memoryMegabytes ?? Math.round((totalmem() / 2 ** 20) * 0.75);
      if (job.processes().reduce((sum, folder) => sum + kilobytesOf(folder), 0) <= limit * 1024) continue;
      job.note(`Stopped for using more than ${limit} MB of memory. Use less at once, such as fewer parallel jobs.`);
      void job.stop();
    }
    this.#list();
    if (this.#live.size > 0) return;
    clearInterval(this.#inspection);
    this.#inspection = undefined;
  }

  #list(): void {
    const listed = this.#background.flatMap((job, index): BackgroundProcess[] => {
      if (job.state === 'ended') return [];
      const { command, caller, confined } = job;
      return [{ id: index + 1, agentId: caller.agentId, command, confined, ports: portsOf(job.processes()) }];
    });
    if (JSON.stringify(listed) === JSON.stringify(this.#listed)) return;
    this.#listed = listed;
    this.#places.onChange(listed);
  }
}
