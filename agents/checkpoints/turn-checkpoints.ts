import { untilAborted } from '../harness/until-aborted.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import type { Stage } from '../orchestrator/stage.ts';
import { checkpointProblem } from './problem.ts';
import type { Recorder } from './recorder.ts';

// Starting git takes milliseconds of the main thread, so it waits until the model has its request.
const THINKING_AFTER_MS = 100;

interface Call {
  agentId: string;
  paths: string[];
  signal: AbortSignal;
}

/** Decides when a turn's checkpoints are taken: while the model thinks, and never around each call. */
export class TurnCheckpoints {
  readonly #stage: Omit<Stage, 'checkpoints'>;
  readonly #unneeded = new AbortController();
  readonly #calls: { agentId: string; paths: string[]; seq: number }[] = [];
  readonly #followsInterruption: boolean;
  #turn = 0;
  #timer?: NodeJS.Timeout;
  #starting?: Promise<Recorder>;
  /** Set once a call has needed the first checkpoint, unless that failed. */
  #recorder?: Recorder;
  #isNeeded = false;
  #hasFailed = false;
  /** The checkpoint under way, which calls wait for. Never rejects. */
  #busy?: Promise<void>;

  constructor(stage: Omit<Stage, 'checkpoints'>) {
    const { working, outcome } = stage.journal.view;
    this.#stage = stage;
    this.#followsInterruption = working || outcome?.status === 'interrupted';
  }

  /** Starts the first checkpoint, to be taken while the model thinks. */
  begin(): void {
    this.#turn = this.#stage.journal.view.turn?.seq ?? 0;
    // The sooner a crashed turn is closed, the fewer of its files are in doubt.
    if (this.#followsInterruption) this.#need();
    // A failure is reported when a call needs the checkpoint.
    else this.#whenThinking(() => void this.#start().catch(() => undefined));
  }

  /** Runs a call that may change files: a write to `paths` or, with none, a command. The first waits for the checkpoint. */
  async around<T>(call: Call, work: () => Promise<T>): Promise<T> {
    const { agentId, paths } = call;
    const { journal } = this.#stage;
    const own = this.#inWorkspace(paths);
    // What an isolated agent does reaches the workspace, and so a checkpoint, when its copy is merged.
    const reachesWorkspace = paths.length > 0 ? own.length > 0 : !journal.agents.get(agentId)?.copy;
    const seq = journal.view.lastSeq;
    const result = await (reachesWorkspace ? this.#follow({ ...call, paths: own }, work) : work());
    this.#calls.push({ agentId, paths, seq });
    return result;
  }

  /** What these agents changed since the event `seq`, by tool or by command, relative to their workspace. */
  async changedBy(agentIds: string[], seq: number): Promise<string[]> {
    if (this.#recorder?.hasUnrecordedCommand(agentIds)) await this.#checkpoint();
    const calls = this.#calls.filter((call) => call.seq >= seq && agentIds.includes(call.agentId));
    const written = calls.flatMap(({ paths }) => paths).flatMap((path) => this.#nameOf(path) ?? []);
    const byCommand = calls.some(({ paths }) => paths.length === 0) ? this.#recorder?.changedBy(agentIds, seq) : [];
    const earlier = seq < this.#turn ? await this.#changedEarlier(agentIds, seq) : [];
    return [...new Set([...earlier, ...written, ...(byCommand ?? [])])];
  }

  /** Takes the last checkpoint. Resolves to the files of the workspace that the turn changed. Never rejects. */
  async end(): Promise<string[]> {
    const { run, journal } = this.#stage;
    clearTimeout(this.#timer);
    if (!this.#recorder && !this.#followsInterruption) this.#unneeded.abort();
    await this.#checkpoint(true);
    using _started = await this.#starting?.catch(() => undefined);
    const recorded = this.#recorder?.changedBy([...journal.agents.keys()], 0);
    this.#recorder = undefined;
    // Without checkpoints, only the writes are known.
    const written = this.#calls.flatMap(({ paths }) => this.#inWorkspace(paths));
    return [...new Set(recorded ?? written.map((path) => shortPath(run.workspace, path)))];
  }

  async #changedEarlier(agentIds: string[], seq: number): Promise<string[]> {
    await this.#busy;
    try {
      const { Review } = await import('./review.ts');
      return (await Review.of(this.#stage.run)).changedBy(agentIds, seq);
    } catch (error) {
      this.#report(error);
      return [];
    }
  }

  #inWorkspace(paths: string[]): string[] {
    const { workspace, services } = this.#stage.run;
    return paths.filter((path) => isInside(workspace, path) && !isInside(services.home, path));
  }

  async #follow<T>({ agentId, paths, signal }: Call, work: () => Promise<T>): Promise<T> {
    clearTimeout(this.#timer);
    this.#need();
    while (this.#busy) await untilAborted(this.#busy, signal);
    if (paths.length === 0 && (await this.#recorder?.sawOthers()) && !this.#busy) void this.#checkpoint();
    while (this.#busy) await untilAborted(this.#busy, signal);

    const recorder = this.#recorder;
    if (!recorder) return work();
    const names = paths.map((path) => shortPath(this.#stage.run.workspace, path));
    try {
      return await (names.length > 0 ? recorder.write(agentId, names, work) : recorder.command(agentId, work));
    } finally {
      this.#whenThinking(() => void this.#checkpoint());
    }
  }

  #need(): void {
    if (!this.#isNeeded) void this.#inTurn(() => this.#open());
    this.#isNeeded = true;
  }

  #start(): Promise<Recorder> {
    const { run, journal } = this.#stage;
    return (this.#starting ??= import('./recorder.ts').then(({ Recorder }) =>
      Recorder.start(run, journal, this.#turn, this.#unneeded.signal),
    ));
  }

  async #open(): Promise<void> {
    const recorder = await this.#start();
    await recorder.open();
    this.#recorder = recorder;
  }

  #checkpoint(closing?: true): Promise<void> {
    clearTimeout(this.#timer);
    return this.#inTurn(async () => this.#recorder?.checkpoint(closing));
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const busy = (this.#busy ?? Promise.resolve())
      .then(step)
      .catch((error: unknown) => this.#report(error))
      .then(() => {
        if (this.#busy === busy) this.#busy = undefined;
      });
    return (this.#busy = busy);
  }

  #report(error: unknown): void {
    if (this.#hasFailed || this.#unneeded.signal.aborted) return;
    this.#hasFailed = true;
    try {
      this.#stage.journal.record({ type: 'checkpoint.failed', turn: this.#turn, problem: checkpointProblem(error) });
    } catch {
      // The store is failing too, and the turn's next event will say so.
    }
  }

  #whenThinking(act: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, THINKING_AFTER_MS).unref();
  }

  #nameOf(path: string): string | undefined {
    const { workspace, copies, scratch } = this.#stage.run;
    if (isInside(copies, path)) return shortPath(copies, path).replace(/^[^/]*\//, '');
    return isInside(scratch, path) ? undefined : shortPath(workspace, path);
  }
}
