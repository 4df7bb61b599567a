import { create } from 'zustand';
import { type Problem, problemOf } from '../../shared/problems.ts';
import type { ChangedFile, TurnChanges, UndoFile, UndoTarget } from '../../shared/undo.ts';
import { showPanel, useChat } from './chat.ts';
import { draftText, setDraftText } from './drafts.ts';
import { call } from './main-process.ts';

/** Each reading costs the main process a pass over the run, and a busy run changes at every step. */
const REST_MS = 300;

/** The shown chat's turns and changed files, as its checkpoints have them. */
interface Review {
  turns: TurnChanges[];
  files: ChangedFile[];
  canRedo: boolean;
  /** The chat's revision at the last reading. */
  revision: number;
  problem?: Problem;
  /** The turn that the Changes panel is narrowed to. */
  scope?: number;
  /** What the undo dialog is open on. */
  undoing?: UndoTarget;
  /** The undo or redo just made, with the ticked files that it had to leave and the message that it took back. */
  latest?: { redone: boolean; missed: string[]; asked?: string };
}

const EMPTY: Review = { turns: [], files: [], canRedo: false, revision: 0 };

export const useReview = create<Review>(() => EMPTY);

/** Keeps the review in step with the chat. */
export function followChanges(): void {
  let reading = false;
  async function catchUp(): Promise<void> {
    reading = true;
    for (let seen; seen !== useChat.getState().revision;) {
      seen = useChat.getState().revision;
      await read();
      await new Promise((rested) => setTimeout(rested, REST_MS));
    }
    reading = false;
  }
  useChat.subscribe((chat, before) => {
    if (chat.runId !== before.runId) useReview.setState(EMPTY, true);
    if (chat.view.working && !before.view.working) useReview.setState({ latest: undefined });
    if (chat.revision !== before.revision && !reading) void catchUp();
  });
}

async function read(): Promise<void> {
  const { runId, revision } = useChat.getState();
  if (!runId) return;
  const found = await Promise.all([call('listTurns', runId), call('listChanges', runId, {})]).then(
    ([turns, files]) => ({ ...turns, files, problem: undefined }),
    (error: unknown) => ({ problem: problemOf(error) }),
  );
  if (runId === useChat.getState().runId) useReview.setState({ ...found, revision });
}

/** The turn that holds the event `seq`. A resumed turn counts as part of the one that was interrupted. */
export const turnAt = ({ turns }: Review, seq: number): TurnChanges | undefined =>
  turns.findLast(({ turn }) => turn <= seq);

export function reviewTurn(scope: number): void {
  useReview.setState({ scope });
  showPanel('changes');
}

export const offerUndo = (undoing: UndoTarget | undefined): void => useReview.setState({ undoing });

/** Offers the latest turn whose files still stand or, with none, the latest turn's conversation. */
export function undoLatestTurn(): void {
  const { turns } = useReview.getState();
  const standing = turns.findLast(({ files, undone }) => files > undone);
  const latest = standing ?? turns.at(-1);
  if (latest) offerUndo({ kind: 'turn', turn: latest.turn, what: standing ? 'files' : 'conversation' });
}

export async function undo(runId: string, target: UndoTarget, ticked: UndoFile[]): Promise<void> {
  const { turns, latest } = useReview.getState();
  const paths = ticked.map(({ path }) => path);
  const overwrite = ticked.filter(({ state }) => state === 'conflict').map(({ path }) => path);
  const result = await call('undo', runId, target, { paths, overwrite });

  // Whoever takes a message back most often wants to put it better.
  const asked = turns.find(({ turn }) => turn === result.turns[0])?.text;
  if (asked && target.kind === 'turn' && !draftText(runId)) setDraftText(runId, asked);
  if (target.kind === 'redo' && draftText(runId) === latest?.asked) setDraftText(runId, '');
  if (runId !== useChat.getState().runId) return;
  const wanted = new Set(paths);
  const missed = result.left.map(({ path }) => path).filter((path) => wanted.has(path));
  useReview.setState({ undoing: undefined, latest: { redone: target.kind === 'redo', missed, asked } });
}
