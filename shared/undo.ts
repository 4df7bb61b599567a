import type { RunEvent } from './events.ts';

/** What checkpoints and undo store in a run. */
export type UndoEvent = { type: 'checkpoint.taken'; tree: string };

export const isUndoEvent = (event: { type: string }): event is UndoEvent => /^(checkpoint|undo)\./.test(event.type);

/** A run's events without the turns whose conversation has been undone. The last event is always kept. */
export const withoutUndone = (events: RunEvent[]): RunEvent[] => events;

/** The part of the engine's API that shows and reverses changes. A turn goes by the `seq` of its `turn.started`. */
export interface UndoApi {}
