import type { RunEvent } from './events.ts';
import type { Problem } from './problems.ts';
import type { DiffView } from './results.ts';

/** A file's state: git's `MODE ID`, `absent`, or `unheld` when it existed but no checkpoint holds its content. */
export type Version = string;

/** One file going from one state to another. `path` is relative to the workspace, with forward slashes. */
export interface Transition {
  path: string;
  before: Version;
  after: Version;
}

/** A change that the run made or, if `doubtful`, may have made. Several agents are named when their commands overlapped. */
export interface Edit extends Transition {
  agentIds: string[];
  doubtful?: true;
  /** Made by a write, an edit or a merge, and so known for certain, unlike the work of a command. */
  byTool?: true;
}

export interface Merge {
  /** Relative paths that the merge changed. */
  changed: string[];
  /** Files that both changed. Nothing of either side is lost; `note` tells a model where each side is, and `theirs` is the copy's. */
  conflicts: { path: string; note: string; theirs?: string }[];
}

/** What checkpoints and undo store in a run. A turn goes by the `seq` of its `turn.started`. */
export type UndoEvent =
  /** The workspace as it was from `began` on. `unheld` lists what `tree` leaves out; folders end in a slash. */
  | { type: 'checkpoint.taken'; turn: number; tree: string; unheld: string[]; began: number; closing?: true }
  | { type: 'checkpoint.changed'; turn: number; edits: Edit[] }
  /** The turn goes on, but what it changes from here on may not be undoable. To be shown to the user. */
  | { type: 'checkpoint.failed'; turn: number; problem: Problem }
  /** An isolated agent's copy. What differs from the tree `base` is yet to be merged. */
  | {
      type: 'checkpoint.copy';
      agentId: string;
      base: string;
      state: 'opening' | 'open' | 'merging' | 'merged' | 'dropped';
      merge?: Merge;
    }
  /** Recorded before the files are written. `dropsFrom` is the first turn that leaves the conversation. With `agentIds`, only their edits are undone. */
  | {
      type: 'undo.applied';
      turns: number[];
      files: Transition[];
      dropsFrom?: number;
      agentIds?: string[];
      began: number;
    }
  /** Takes back the undo whose `seq` is `undo`, for these paths and perhaps for the conversation. */
  | { type: 'undo.reversed'; undo: number; paths: string[]; conversation: boolean };

export const isUndoEvent = (event: { type: string }): event is UndoEvent => /^(checkpoint|undo)\./.test(event.type);

/** The `messageId` of what tells the model of an undo. It is about files, so it outlives the turns around it. */
export const UNDO_NOTE = 'undo';

/** The undos that keep turns out of the conversation: each drops the events from `from` up to its own `seq`. */
export function droppedRanges(events: RunEvent[]): { from: number; seq: number }[] {
  const ranges = new Map<number, number>();
  for (const event of events) {
    if (event.type === 'undo.applied' && event.dropsFrom !== undefined) ranges.set(event.seq, event.dropsFrom);
    if (event.type === 'undo.reversed' && event.conversation) ranges.delete(event.undo);
  }
  return [...ranges].map(([seq, from]) => ({ from, seq }));
}

/** A run's events without the turns whose conversation has been undone. The last event is always kept. */
export function withoutUndone(events: RunEvent[]): RunEvent[] {
  const ranges = droppedRanges(events);
  if (ranges.length === 0) return events;
  const ended = new Set<string>();
  return events.flatMap((event): RunEvent[] => {
    const dropped = ranges.some(({ from, seq }) => from <= event.seq && event.seq < seq);
    if (event.type === 'agent.ended') {
      const isFirst = !ended.has(event.agentId);
      ended.add(event.agentId);
      // Agents stay, so that their ids are not given out again, and one that never ended would seem to be at work.
      if (dropped && isFirst) return [{ ...event, status: 'done', text: '', problem: undefined }];
    }
    const stays = event.type === 'agent.created' || (event.type === 'message.added' && event.messageId === UNDO_NOTE);
    return !dropped || stays ? [event] : [];
  });
}

/** With nothing set, the whole run. */
export interface ChangeScope {
  turn?: number;
  agentId?: string;
}

export interface ChangedFile {
  path: string;
  kind: 'created' | 'modified' | 'deleted';
  agentIds: string[];
  /** Lines; both are 0 for a file that is not text. */
  added: number;
  removed: number;
  /** Someone else may have made the change. */
  doubtful: boolean;
  /** False when no checkpoint holds one of its sides, so that it can be neither shown nor undone. */
  held: boolean;
  undone: boolean;
}

export interface TurnChanges {
  turn: number;
  /** What the user asked, if anything. */
  text: string;
  /** How many files it changed, and how many of those have been undone. */
  files: number;
  undone: number;
  /** Why its changes may not all be undoable. */
  problem?: Problem;
}

export type UndoTarget =
  /** Undoing the conversation drops the later turns too, so `both` also reverses their files. */
  | { kind: 'turn'; turn: number; what: 'files' | 'conversation' | 'both' }
  /** Reverts what one turn, or with no `turn` the whole run, did to one file. */
  | { kind: 'file'; path: string; turn?: number }
  /** Reverts what a team's step, and all that depend on it, did to the files. */
  | { kind: 'steps'; teamId: string; from: string }
  /** Takes back the latest undo that still stands. */
  | { kind: 'redo' };

export interface UndoFile {
  path: string;
  /** What undoing does to today's file. `merge` keeps changes that others made to it. */
  action: 'restore' | 'merge' | 'delete' | 'recreate';
  /**
   * `ready` is ticked and `doubtful` is offered unticked. A `conflict` is left alone unless it is named in `overwrite`.
   * Nothing can be done for `unheld` (too large, or in an ignored folder) and `blocked` (something is in its place).
   */
  state: 'ready' | 'doubtful' | 'conflict' | 'unheld' | 'blocked';
}

export interface UndoPreview {
  files: UndoFile[];
  /** The turns that leave the conversation or, for a redo, come back to it. */
  turns: number[];
  /** Why `files` may be incomplete. */
  problem?: Problem;
}

export interface UndoChoice {
  /** The ticked files; when absent, all that are `ready`. */
  paths?: string[];
  /** Conflicts to settle by putting the earlier version back. A redo brings today's back. */
  overwrite?: string[];
}

export interface UndoResult extends UndoPreview {
  /** The files that were to be undone, or could not be, and stay as they were. `files` are those that changed. */
  left: UndoFile[];
}

/** The part of the engine's API that shows and reverses changes. Read again upon a `checkpoint.*` or `undo.*` event. */
export interface UndoApi {
  /** The turns in the conversation, oldest first. A resumed turn is part of the interrupted one; either `seq` names both. */
  listTurns(runId: string): Promise<{ turns: TurnChanges[]; canRedo: boolean }>;
  /** By path. Also works while a turn is under way. */
  listChanges(runId: string, scope?: ChangeScope): Promise<ChangedFile[]>;
  /** The run's own change to one file; nothing when the file is not text, or not held. */
  readChange(runId: string, path: string, scope?: ChangeScope): Promise<DiffView | undefined>;
  previewUndo(runId: string, target: UndoTarget): Promise<UndoPreview>;
  /** What undoing would do to today's file; for a conflict, what overwriting would. */
  previewUndoFile(runId: string, target: UndoTarget, path: string): Promise<DiffView | undefined>;
  /** Throws `runAtWork` while a turn is under way. */
  undo(runId: string, target: UndoTarget, choice?: UndoChoice): Promise<UndoResult>;
}
