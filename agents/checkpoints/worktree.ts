import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { diffsOf } from '../../shared/results.ts';
import type { DiffView } from '../../shared/results.ts';
import type { HeldFile } from '../../shared/tasks/api.ts';
import type { Merge, Transition, UndoEvent } from '../../shared/undo.ts';
import { Locks } from '../harness/locks.ts';
import type { Stage } from '../orchestrator/stage.ts';
import { prompt } from '../prompts.ts';
import { applyTransitions } from './apply.ts';
import { kindOf, viewOf } from './changes.ts';
import { checkOut, isDependencyLink } from './checkout.ts';
import type { Copy } from './copies.ts';
import { look, statsOf, versionIn } from './disk.ts';
import { type Planned, planReversal } from './plan.ts';
import { Repository } from './repository.ts';
import { type Checkpoint, compare, indexOf, missingFrom, takeSnapshot } from './snapshot.ts';
import { ABSENT, Contents, hasContent, UNHELD } from './versions.ts';

type Place = Pick<Stage, 'run' | 'journal'>;
type CopyEvent = Extract<UndoEvent, { type: 'checkpoint.copy' }>;

/** A copy starts with no file that a snapshot cannot hold, so each is the agent's work. */
const tooLargeIn = ({ unheld }: Checkpoint): string[] => unheld.filter((path) => !path.endsWith('/'));

/** An isolated agent's copy, from its making to its merge. */
export class Worktree {
  readonly #stage: Place;
  readonly #copy: Copy;
  readonly #repository: Repository;
  readonly #contents: Contents;
  readonly #last?: CopyEvent;
  /** What `write` and `edit` have changed in the copy since its last merge. */
  readonly #written = new Set<string>();

  constructor(stage: Place, copy: Copy) {
    const { run } = stage;
    this.#stage = stage;
    this.#copy = copy;
    this.#repository = new Repository(run);
    this.#contents = new Contents(this.#repository);
    for (const event of run.services.store.readEvents(run.id)) {
      if (event.type === 'checkpoint.copy' && event.agentId === copy.agentId) {
        this.#last = event;
        if (event.state === 'merged' || event.state === 'dropped') this.#written.clear();
      } else if (event.type === 'tool.ended' && stage.journal.agents.get(event.agentId)?.copy === copy.path) {
        for (const { path } of diffsOf(event.result.view)) this.#written.add(path);
      }
    }
  }

  async open(signal: AbortSignal): Promise<void> {
    const { from, path: folder } = this.#copy;
    const work = await this.#work(signal);
    if (work && work.changes.length > 0) return;
    if (!work) await this.#remove();
    const snapshot = await takeSnapshot(this.#repository, from, signal);
    // Until it is whole, what it lacks must not pass for the agent's deletions.
    this.#record({ state: 'opening', base: snapshot.tree });
    await checkOut(this.#repository, snapshot, { from, folder, signal });
    this.#record({ state: 'open', base: snapshot.tree });
  }

  async merge(checkpoints: Stage['checkpoints']): Promise<Merge> {
    const { run } = this.#stage;
    const { agentId, from } = this.#copy;
    const work = await this.#work();
    const isLevel = !work || work.changes.length + this.#newlyTooLarge(work.snapshot).length === 0;
    if (this.#last?.merge && isLevel) return this.#last.merge;
    if (!work) return { changed: [], conflicts: [] };

    const { base, snapshot, changes } = work;
    const paths = changes.map(({ path }) => join(from, path));
    // Not stoppable: half a merge would be worse than the wait.
    const { signal } = new AbortController();
    const apply = (): Promise<Set<string>> =>
      checkpoints.around({ agentId, paths, signal }, () => this.#apply(base, changes));
    const refused =
      changes.length > 0 ? await run.services.resources.get(Locks).holding(paths, signal, apply) : new Set<string>();

    const merge: Merge = {
      changed: changes.map(({ path }) => path).filter((path) => !refused.has(path)),
      conflicts: [
        ...(await this.#setAside(
          snapshot,
          changes.filter(({ path }) => refused.has(path)),
        )),
        ...tooLargeIn(snapshot).map((path) => ({
          path,
          theirs: join(this.#copy.path, path),
          note: prompt('prompts/undo-merge-unheld', { file: join(this.#copy.path, path) }),
        })),
      ],
    };
    this.#record({ state: 'merged', base: snapshot.tree, merge });
    const isSpent = merge.conflicts.length === 0 && snapshot.unheld.length === 0 && run.shells.processes.length === 0;
    if (isSpent) await this.#remove();
    return merge;
  }

  async changed(): Promise<string[]> {
    return (await this.#work())?.changes.map(({ path }) => path) ?? [];
  }

  /** What a merge would do now. */
  async preview(): Promise<HeldFile[]> {
    const work = await this.#work();
    if (!work) return [];
    const { changes, snapshot } = work;
    const plan = await this.#planMerge(changes);
    const conflicts = new Set(plan.flatMap(({ path, state }) => (state === 'ready' ? [] : path)));
    return [
      ...changes.map((change) => ({ path: change.path, kind: kindOf(change), conflict: conflicts.has(change.path) })),
      ...this.#newlyTooLarge(snapshot).map((path): HeldFile => ({
        path,
        kind: 'created',
        conflict: true,
        tooLarge: true,
      })),
    ];
  }

  async diff(path: string): Promise<DiffView | undefined> {
    const change = (await this.#work())?.changes.find((each) => each.path === path);
    return change && viewOf(this.#contents, change);
  }

  /** Resolves to how many files wait to be merged. A copy that holds nothing, and serves nothing, is removed. */
  async tidy(): Promise<number> {
    const work = await this.#work();
    if (!work) return 0;
    const { changes, snapshot } = work;
    const hasLarge = tooLargeIn(snapshot).length > 0;
    if (changes.length === 0 && !hasLarge && this.#stage.run.shells.processes.length === 0) await this.#remove();
    return changes.length + this.#newlyTooLarge(snapshot).length;
  }

  async drop(): Promise<void> {
    if (this.#last) this.#record({ state: 'dropped', base: this.#last.base });
    await this.#remove();
  }

  /** Less those that the last merge has told of. */
  #newlyTooLarge(snapshot: Checkpoint): string[] {
    return tooLargeIn(snapshot).filter((path) => !this.#last?.merge?.conflicts.some((told) => told.path === path));
  }

  /** What the agent has changed and not had merged. Nothing if there is no copy, or a link has taken its place. */
  async #work(
    signal?: AbortSignal,
  ): Promise<{ base: string; snapshot: Checkpoint; changes: Transition[] } | undefined> {
    const { from, path } = this.#copy;
    if (
      !this.#last ||
      ['opening', 'dropped'].includes(this.#last.state) ||
      !statsOf(dirname(path), basename(path))?.isDirectory()
    )
      return undefined;
    const { base } = this.#last;
    const snapshot = await takeSnapshot(this.#repository, path, signal);
    const changes = await compare(this.#repository, { tree: base, unheld: [] }, snapshot);
    // A file that has only become ignored, or too large, must not pass for deleted.
    return {
      base,
      snapshot,
      changes: [...changes, ...this.#writtenInIgnored(snapshot)].filter(
        (file) => file.after !== UNHELD && !isDependencyLink(from, file),
      ),
    };
  }

  /** No snapshot holds an ignored folder, but what a tool wrote there is meant to be kept. A copy starts with none. */
  #writtenInIgnored({ unheld }: Checkpoint): Transition[] {
    const isMissing = missingFrom({ unheld: unheld.filter((path) => path.endsWith('/')) });
    return [...this.#written].flatMap((path) => {
      const found = isMissing(path) === UNHELD ? look(this.#copy.path, path) : undefined;
      return found?.bytes ? { path, before: ABSENT, after: this.#contents.add(versionIn(found), found.bytes) } : [];
    });
  }

  /** Resolves to the paths that could not be merged, which stay as they were. */
  async #apply(base: string, changes: Transition[]): Promise<Set<string>> {
    const { from } = this.#copy;
    this.#record({ state: 'merging', base });
    const plan = await this.#planMerge(changes);
    const ready = plan.filter(({ state }) => state === 'ready');
    const refused = await applyTransitions(this.#contents, from, ready, 0);
    for (const { path, state } of plan) if (state !== 'ready') refused.add(path);
    return refused;
  }

  /** Making a change is taking back its opposite. */
  #planMerge(changes: Transition[]): Promise<Planned[]> {
    const opposite = changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
    return planReversal(this.#contents, this.#copy.from, opposite);
  }

  /** Puts the agent's side of each conflict, and the version that both began from, where any agent can read them. */
  async #setAside({ tree }: Checkpoint, conflicts: Transition[]): Promise<Merge['conflicts']> {
    const { scratch } = this.#stage.run;
    const top = `${this.#copy.agentId}/conflicts-${tree.slice(0, 8)}`;
    const sides = conflicts.flatMap(({ path, before, after }) => [
      { path: `${top}/base/${path}`, before: ABSENT, after: before },
      { path: `${top}/theirs/${path}`, before: ABSENT, after },
    ]);
    if (conflicts.length > 0) await mkdir(scratch, { recursive: true });
    await applyTransitions(
      this.#contents,
      scratch,
      sides.filter(({ after }) => hasContent(after)),
      0,
    );
    return conflicts.map(({ path, before, after }) => {
      const theirs = hasContent(after) ? join(scratch, top, 'theirs', path) : undefined;
      const base = hasContent(before) ? join(scratch, top, 'base', path) : 'none, as the file is new';
      const note = prompt('prompts/undo-merge-conflict', { theirs: theirs ?? 'none, as it deleted the file', base });
      return { path, note, theirs };
    });
  }

  async #remove(): Promise<void> {
    const { path } = this.#copy;
    // Moved away first, since a copy that a crash left half removed would look like the agent's deletions.
    const trash = `${path}.spent`;
    await rm(trash, { recursive: true, force: true });
    if (statsOf(dirname(path), basename(path))) await rename(path, trash);
    await rm(trash, { recursive: true, force: true });
    await rm(indexOf(this.#repository, path), { force: true });
  }

  #record(state: Pick<CopyEvent, 'state' | 'base' | 'merge'>): void {
    this.#stage.journal.record({ type: 'checkpoint.copy', agentId: this.#copy.agentId, ...state });
  }
}
