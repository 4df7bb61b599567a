import { setImmediate } from 'node:timers/promises';
import type { Edit } from '../../shared/undo.ts';
import type { Journal } from '../orchestrator/journal.ts';
import type { Run } from '../orchestrator/run.ts';
import { look, statsOf } from './disk.ts';
import { findEdits, type Sighting } from './edits.ts';
import { type Blame, Evidence, pathsBy, type Span } from './evidence.ts';
import { FolderWatch } from './folder-watch.ts';
import { recordCheckpoint } from './history.ts';
import { paced } from './pace.ts';
import { HEARTBEAT_MS, markAlive, recoverTurns } from './recovery.ts';
import { Repository } from './repository.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { Contents } from './versions.ts';

// What a command touched is read as soon as it ends, if that is quick. The rest waits for the next checkpoint.
const MOST_SIGHTINGS = 32;
const MAX_SIGHTING_BYTES = 256_000;
// Where a folder is not watched, a person is taken to have had time to save a file in it after this long.
const UNWATCHED_MS = 1000;

/** Follows a workspace through one turn, and records which of its changes are the run's. */
export class Recorder implements Disposable {
  /** All that has been recorded, each with the run's last `seq` before it. */
  readonly #edits: { edit: Edit; seq: number }[] = [];
  readonly #journal: Journal;
  readonly #turn: number;
  readonly #repository: Repository;
  readonly #workspace: string;
  readonly #evidence: Evidence;
  readonly #watch: FolderWatch;
  readonly #sightings = new Map<string, Sighting[]>();
  readonly #writes = new Set<{ paths: string[]; done: Promise<void> }>();
  readonly #heartbeat = setInterval(() => this.#showLife(), HEARTBEAT_MS).unref();
  #latest: Snapshot;
  #takenAt = Date.now();
  #commands = 0;
  #lifeShown = 0;

  /** Takes the first checkpoint, and records nothing yet. */
  static async start(run: Run, journal: Journal, turn: number, signal: AbortSignal): Promise<Recorder> {
    const repository = new Repository(run);
    const first = await takeSnapshot(repository, run.workspace, signal);
    const recorder = new Recorder(repository, journal, turn, first);
    await recorder.#watch.cover(first.folders);
    return recorder;
  }

  private constructor(repository: Repository, journal: Journal, turn: number, first: Snapshot) {
    this.#repository = repository;
    this.#journal = journal;
    this.#turn = turn;
    this.#latest = first;
    this.#workspace = repository.run.workspace;
    this.#evidence = new Evidence(this.#workspace, first.began);
    this.#watch = new FolderWatch(this.#workspace, (path) => {
      (this.#commands > 0 ? this.#evidence.inside : this.#evidence.outside).set(path, Date.now());
      this.#showLife();
    });
  }

  /** Records the first checkpoint, which also closes any earlier turn that a crash left open. */
  async open(): Promise<void> {
    const { id, services } = this.#repository.run;
    const events = services.store.readEvents(id);
    for (const dead of await recoverTurns(new Contents(this.#repository), events, this.#latest))
      await recordCheckpoint(this.#journal, dead);
    await recordCheckpoint(this.#journal, { turn: this.#turn, checkpoint: this.#latest, edits: [] });
  }

  /** Whether anyone else has changed a file since the last checkpoint, which a command could mix with its own work. */
  async sawOthers(): Promise<boolean> {
    if (!this.#watch.isComplete && Date.now() - this.#takenAt > UNWATCHED_MS) return true;
    await reportsDelivered();
    const { outside } = this.#evidence;
    for (const path of outside.keys()) {
      const ours = this.#sightings.get(path)?.at(-1)?.found.stats;
      const now = statsOf(this.#workspace, path);
      if (!ours || ours.ctimeMs !== now?.ctimeMs || ours.size !== now.size) return true;
      outside.delete(path);
    }
    return false;
  }

  /** The files that these agents surely changed, as recorded since the event `since`. */
  changedBy(agentIds: string[], since: number): string[] {
    return pathsBy(
      agentIds,
      this.#edits.filter(({ seq }) => seq >= since).map(({ edit }) => edit),
    );
  }

  hasUnrecordedCommand(agentIds: string[]): boolean {
    return this.#evidence.spans.some(({ agentId }) => agentIds.includes(agentId));
  }

  async write<T>(agentId: string, paths: string[], work: () => Promise<T>): Promise<T> {
    // What another write under way does to the same file must not pass for someone else's change.
    const contested = new Set([...this.#writes].flatMap((write) => write.paths));
    const { promise: done, resolve } = Promise.withResolvers<void>();
    const write = { paths, done };
    this.#writes.add(write);
    try {
      await paced(paths, (path) => (contested.has(path) ? undefined : this.#sight(path)));
      return await work();
    } finally {
      await paced(paths, (path) => this.#sight(path, { agentIds: [agentId], byTool: true }));
      this.#writes.delete(write);
      resolve();
    }
  }

  async command<T>(agentId: string, work: () => Promise<T>): Promise<T> {
    const span: Span = { agentId, from: Date.now(), to: Infinity };
    this.#evidence.spans.push(span);
    this.#commands++;
    try {
      return await work();
    } finally {
      await reportsDelivered();
      this.#commands--;
      span.to = Date.now();
      this.#noteBackground();
      this.#sightTouched();
    }
  }

  /** No call may start while this runs. */
  async checkpoint(closing?: true): Promise<void> {
    await Promise.all([...this.#writes].map(({ done }) => done));
    await reportsDelivered();
    this.#noteBackground();
    // With no command since the last checkpoint the sightings tell all, so a turn usually ends without another scan.
    const isKnown = closing && !this.#evidence.hasSuspects;
    const later = isKnown ? this.#latest : await takeSnapshot(this.#repository, this.#workspace);
    const contents = new Contents(this.#repository);
    const interval = { earlier: this.#latest, later, evidence: this.#evidence, sightings: this.#sightings };
    const edits = await findEdits(contents, interval);
    await contents.save(edits.flatMap(({ before, after }) => [before, after]));
    const seq = this.#journal.view.lastSeq;
    await recordCheckpoint(this.#journal, { turn: this.#turn, checkpoint: later, edits, closing });
    for (const edit of edits) this.#edits.push({ edit, seq });
    this.#latest = later;
    this.#takenAt = Date.now();
    this.#sightings.clear();
    this.#evidence.restart(later.began);
    this.#noteBackground();
    if (!closing) await this.#watch.cover(later.folders);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#heartbeat);
    this.#watch[Symbol.dispose]();
  }

  #sight(path: string, by?: Blame): void {
    const found = look(this.#workspace, path);
    const seen = this.#sightings.get(path) ?? [];
    seen.push({ found, blame: by ?? this.#evidence.blame(path, found.stats) });
    this.#sightings.set(path, seen);
  }

  #sightTouched(): void {
    const { inside } = this.#evidence;
    if (inside.size > MOST_SIGHTINGS) return;
    for (const path of inside.keys()) {
      const stats = statsOf(this.#workspace, path);
      if (!stats?.isFile() || stats.size > MAX_SIGHTING_BYTES) continue;
      this.#sight(path);
      inside.delete(path);
    }
  }

  #noteBackground(): void {
    for (const { agentId } of this.#repository.run.shells.processes) this.#evidence.inBackground.add(agentId);
  }

  #showLife(): void {
    if (this.#commands === 0 || this.#lifeShown === Date.now()) return;
    this.#lifeShown = Date.now();
    markAlive(this.#repository, this.#turn);
  }
}

/** The watch's reports arrive through the event loop. The second turn of it is the first that is sure to poll. */
async function reportsDelivered(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
