import type { Stats } from 'node:fs';
import type { Edit, Transition } from '../../shared/undo.ts';
import { statsOf } from './disk.ts';
import { foldersAbove } from './names.ts';

// Files are dated by a coarse clock, which can be this far behind.
const CLOCK_TICK_MS = 10;

export type Blame = Omit<Edit, keyof Transition>;

/** When a command ran. `to` is infinite while it still does. */
export interface Span {
  agentId: string;
  from: number;
  to: number;
  /** It may have been running, or not: the process died at an unknown time. */
  unsure?: boolean;
}

const agentsOf = (spans: Span[]): string[] => [...new Set(spans.map(({ agentId }) => agentId))];

/** The files that these edits show to be the work of one of the agents. */
export const pathsBy = (agentIds: string[], edits: Edit[]): string[] =>
  edits.filter((edit) => !edit.doubtful && edit.agentIds.some((id) => agentIds.includes(id))).map(({ path }) => path);

/** What is known about the time since a checkpoint, from which follows whose a change is. */
export class Evidence {
  spans: Span[] = [];
  /** Paths seen to change, and when: while one of the run's commands was under way, and while none was. */
  readonly inside = new Map<string, number>();
  readonly outside = new Map<string, number>();
  /** Agents that had a process in the background, which could change a file at any time. */
  readonly inBackground = new Set<string>();
  readonly #folder: string;
  #since: number;

  constructor(folder: string, since: number) {
    this.#folder = folder;
    this.#since = since;
  }

  /** Forgets what a checkpoint begun at `time` has covered. */
  restart(time: number): void {
    this.#since = time;
    this.spans = this.spans.filter(({ to }) => to > time);
    this.inBackground.clear();
    for (const seen of [this.inside, this.outside]) for (const [path, at] of seen) if (at < time) seen.delete(path);
  }

  /** Whether the run can have changed anything other than by a write. */
  get hasSuspects(): boolean {
    return this.spans.length > 0 || this.inBackground.size > 0;
  }

  isRecent(time: number): boolean {
    return time >= this.#since - CLOCK_TICK_MS;
  }

  /** Who last changed the file, which now has `stats`. Nothing means someone else. */
  blame(path: string, stats: Stats | undefined): Blame | undefined {
    const others: Blame | undefined =
      this.inBackground.size > 0 ? { agentIds: [...this.inBackground], doubtful: true } : undefined;
    if (this.spans.length === 0) return others;
    const agentIds = agentsOf(this.spans);
    const doubtful: Blame = { agentIds, doubtful: true };
    const above = foldersAbove(path);
    const seenInside = [path, ...above].some((part) => this.inside.has(part));
    if (this.outside.has(path)) return seenInside ? doubtful : others;

    // A file that was deleted, or moved with its folder, has no date of its own. A folder above it tells less surely.
    const isDated = stats !== undefined && this.isRecent(stats.ctimeMs);
    const time = isDated
      ? stats.ctimeMs
      : [...above, '.'].map((folder) => statsOf(this.#folder, folder)?.ctimeMs ?? 0).find((at) => this.isRecent(at));
    const running = this.spans.filter(({ from, to }) => time && from - CLOCK_TICK_MS <= time && time < to + 1);
    const surely = running.filter(({ unsure }) => !unsure);
    if (surely.length > 0) return { agentIds: agentsOf(surely) };
    if (running.length > 0) return doubtful;
    if (isDated) return seenInside ? doubtful : others;
    if (seenInside) return { agentIds };
    return above.some((folder) => this.outside.has(folder)) ? others : doubtful;
  }
}
