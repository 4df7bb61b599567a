import type { RunEvent } from '../../shared/events.ts';
import type { Problem } from '../../shared/problems.ts';
import { droppedRanges, type Edit, type Transition } from '../../shared/undo.ts';
import type { Journal } from '../orchestrator/journal.ts';
import { batches, paced } from './pace.ts';
import type { Checkpoint } from './snapshot.ts';

// Storing an event blocks, so a command that changed a great many files gets several.
const EDITS_PER_EVENT = 1000;

/** A checkpoint of a turn, with the edits that led to it. */
export interface Progress {
  turn: number;
  checkpoint: Checkpoint;
  edits: Edit[];
  closing?: true;
}

export async function recordCheckpoint(journal: Journal, progress: Progress): Promise<void> {
  const { turn, closing, checkpoint } = progress;
  await paced(batches(progress.edits, EDITS_PER_EVENT), (edits) =>
    journal.record({ type: 'checkpoint.changed', turn, edits }),
  );
  const { tree, unheld, began } = checkpoint;
  journal.record({ type: 'checkpoint.taken', turn, tree, unheld, began, closing });
}

export interface TurnRecord {
  turn: number;
  at: number;
  text: string;
  edits: Edit[];
  problem?: Problem;
  /** Whether it has left the conversation. */
  dropped: boolean;
}

/** What still stands of an undo. */
export interface UndoRecord {
  seq: number;
  turns: number[];
  files: Map<string, Transition>;
  agentIds?: string[];
  /** Set while the turns that it dropped can come back, which ends when the conversation goes on without them. */
  dropsFrom?: number;
  began: number;
}

/** A run's turns and undos, oldest first. A turn that was interrupted and then resumed is one turn here. */
export class History {
  readonly turns: TurnRecord[] = [];
  readonly #bySeq = new Map<number, TurnRecord>();
  readonly #undos: UndoRecord[] = [];

  constructor(events: RunEvent[], recovered: Progress[]) {
    const ranges = droppedRanges(events);
    let interrupted: TurnRecord | undefined;
    for (const [index, event] of events.entries()) {
      const { seq, at } = event;
      if (event.type === 'turn.started') {
        const dropped = ranges.some((range) => range.from <= seq && seq < range.seq);
        const resumed = opensWithMessage(events, index) ? undefined : interrupted;
        const record = resumed ?? { turn: seq, at, text: '', edits: [], dropped };
        if (!resumed) this.turns.push(record);
        this.#bySeq.set(seq, record);
        for (const undo of this.#undos) undo.dropsFrom = undefined;
      } else this.#learn(event);
      if (event.type === 'turn.ended') interrupted = event.status === 'interrupted' ? this.turns.at(-1) : undefined;
      // What follows an undo has not been undone, so it cannot join a turn that has.
      if (event.type === 'undo.applied') interrupted = undefined;
    }
    for (const { turn, edits } of recovered) for (const edit of edits) this.turn(turn)?.edits.push(edit);
  }

  turn(seq: number): TurnRecord | undefined {
    return this.#bySeq.get(seq);
  }

  get redoable(): UndoRecord | undefined {
    return this.#undos.findLast(({ files, dropsFrom }) => files.size > 0 || dropsFrom !== undefined);
  }

  isUndone(turn: number, edit: Edit): boolean {
    return this.#undos.some(
      ({ turns, files, agentIds }) =>
        files.has(edit.path) && turns.includes(turn) && (agentIds?.some((id) => edit.agentIds.includes(id)) ?? true),
    );
  }

  #learn(event: RunEvent): void {
    if (event.type === 'message.added' && event.sender === 'user') {
      const current = this.turns.at(-1);
      if (current) current.text ||= event.message.text;
    } else if (event.type === 'checkpoint.changed') {
      this.turn(event.turn)?.edits.push(...event.edits);
    } else if (event.type === 'checkpoint.failed') {
      Object.assign(this.turn(event.turn) ?? {}, { problem: event.problem });
    } else if (event.type === 'undo.applied') {
      const { seq, turns, dropsFrom, agentIds, began } = event;
      this.#undos.push({
        seq,
        turns,
        agentIds,
        dropsFrom,
        began,
        files: new Map(event.files.map((file) => [file.path, file])),
      });
    } else if (event.type === 'undo.reversed') {
      const undo = this.#undos.find(({ seq }) => seq === event.undo);
      for (const path of event.paths) undo?.files.delete(path);
      if (undo && event.conversation) undo.dropsFrom = undefined;
    }
  }
}

function opensWithMessage(events: RunEvent[], start: number): boolean {
  let next = start + 1;
  // Calls that a crash left open are closed before a message is added.
  while (events[next]?.type === 'tool.ended') next++;
  return events[next]?.type === 'message.added';
}
