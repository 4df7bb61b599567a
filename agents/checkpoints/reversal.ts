import { ROOT_AGENT } from '../../shared/events.ts';
import { type Problem, ProblemError } from '../../shared/problems.ts';
import {
  type Transition,
  UNDO_NOTE,
  type UndoChoice,
  type UndoFile,
  type UndoPreview,
  type UndoResult,
  type UndoTarget,
  withoutUndone,
} from '../../shared/undo.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { stepsFrom } from '../../shared/teams/graph.ts';
import { agentsOfSteps } from '../../shared/teams/spend.ts';
import type { Run } from '../orchestrator/run.ts';
import type { Journal } from '../orchestrator/journal.ts';
import { prompt } from '../prompts.ts';
import { applyTransitions } from './apply.ts';
import type { History, TurnRecord, UndoRecord } from './history.ts';
import { type Planned, planReversal, type Step } from './plan.ts';
import { sharedEdits } from './other-runs.ts';
import type { Contents } from './versions.ts';

const MOST_FILES_NAMED = 40;

/** An undo or a redo, worked out and not yet done. */
export interface Reversal {
  files: Planned[];
  /** The turns whose files it reverses. */
  fileTurns: number[];
  /** The turns that leave the conversation, or come back to it. */
  turns: number[];
  /** Only these agents' edits are reversed. */
  agentIds?: string[];
  /** The undo that it takes back. */
  redoes?: UndoRecord;
  /** When the reversed changes began. Folders made since then may go with their files. */
  since: number;
  problem?: Problem;
}

/** With `only`, leaves the other files out. */
export async function planUndo(
  contents: Contents,
  history: History,
  target: UndoTarget,
  only = target.kind === 'file' ? target.path : undefined,
): Promise<Reversal> {
  const { run } = contents.repository;
  const plan = (steps: Step[]): Promise<Planned[]> =>
    planReversal(contents, run.workspace, only === undefined ? steps : steps.filter(({ path }) => path === only));

  if (target.kind === 'redo') {
    const undo = history.redoable;
    if (!undo) throw new ProblemError('nothingToRedo');
    const turns = history.turns.filter(({ turn }) => turn >= (undo.dropsFrom ?? Infinity)).map(({ turn }) => turn);
    return { files: await plan([...undo.files.values()]), fileTurns: [], turns, redoes: undo, since: undo.began };
  }

  const agents = target.kind === 'steps' ? agentsFrom(run, target) : undefined;
  const isTheirs = (id: string): boolean => agents?.has(id) ?? true;
  const { fileTurns, dropped } = turnsOf(history, target, agents);
  const since = fileTurns[0]?.at ?? 0;
  const isShared = await sharedEdits(run, since);
  const steps = fileTurns.flatMap(({ turn, edits }) =>
    edits
      .filter((edit) => !history.isUndone(turn, edit) && (!agents || edit.agentIds.some(isTheirs)))
      .map((edit): Step => (isShared(edit) || !edit.agentIds.every(isTheirs) ? { ...edit, doubtful: true } : edit)),
  );
  return {
    since,
    agentIds: agents && [...agents],
    files: await plan(steps),
    fileTurns: fileTurns.map(({ turn }) => turn),
    turns: dropped.map(({ turn }) => turn),
    problem: fileTurns.find(({ problem }) => problem)?.problem,
  };
}

function agentsFrom(run: Run, { teamId, from }: Extract<UndoTarget, { kind: 'steps' }>): Set<string> {
  const view = foldRun(EMPTY_RUN, withoutUndone(run.services.store.readEvents(run.id)));
  const team = view.teams[teamId];
  if (!team) throw new ProblemError('teamGone');
  return agentsOfSteps(view, team, [...stepsFrom(team.team.steps, [from])]);
}

function turnsOf(
  history: History,
  target: Exclude<UndoTarget, { kind: 'redo' }>,
  agents: Set<string> | undefined,
): { fileTurns: TurnRecord[]; dropped: TurnRecord[] } {
  if (target.kind === 'steps') {
    const fileTurns = history.turns.filter(({ edits }) =>
      edits.some(({ agentIds }) => agentIds.some((id) => agents?.has(id))),
    );
    return { fileTurns, dropped: [] };
  }
  if (target.turn === undefined) return { fileTurns: history.turns, dropped: [] };
  const first = history.turn(target.turn);
  if (!first) throw new ProblemError('turnMissing', { turn: target.turn });
  if (target.kind === 'file' || target.what === 'files') return { fileTurns: [first], dropped: [] };
  const onward = history.turns.filter(({ turn }) => turn >= first.turn);
  return { fileTurns: target.what === 'both' ? onward : [], dropped: onward.filter(({ dropped }) => !dropped) };
}

const shown = ({ path, action, state }: Planned): UndoFile => ({ path, action, state });

export function previewOf({ files, turns, problem }: Reversal): UndoPreview {
  return { files: files.map(shown), turns, problem };
}

export async function carryOut(
  contents: Contents,
  journal: Journal,
  reversal: Reversal,
  choice: UndoChoice,
): Promise<UndoResult> {
  const { turns, redoes, problem } = reversal;
  const began = Date.now();
  const [ticked, overwritten] = [choice.paths && new Set(choice.paths), new Set(choice.overwrite)];
  const chosen = reversal.files.filter(({ path, state }) => {
    if (state === 'conflict') return overwritten.has(path);
    return (state === 'ready' || state === 'doubtful') && (ticked?.has(path) ?? state === 'ready');
  });
  await contents.save(chosen.flatMap(({ before, after }) => [before, after]));
  const files = chosen.map(({ path, before, after }): Transition => ({ path, before, after }));

  // Recorded first, so that what a crash leaves half done can be taken back.
  if (redoes === undefined && (files.length > 0 || turns.length > 0))
    journal.record({
      type: 'undo.applied',
      turns: reversal.fileTurns,
      files,
      dropsFrom: turns[0],
      agentIds: reversal.agentIds,
      began,
    });
  const recorded = journal.view.lastSeq;
  const failed = await applyTransitions(contents, contents.repository.run.workspace, files, reversal.since);
  const done = new Set(chosen.filter(({ path }) => !failed.has(path)));
  const left = reversal.files.filter((file) => !done.has(file));

  if (redoes !== undefined) {
    // What is left stays redoable. All the rest is settled, including files that someone had already put back.
    const pending = new Set(left.map(({ path }) => path));
    const paths = [...redoes.files.keys()].filter((path) => !pending.has(path));
    journal.record({ type: 'undo.reversed', undo: redoes.seq, paths, conversation: turns.length > 0 });
  } else if (failed.size > 0) {
    journal.record({ type: 'undo.reversed', undo: recorded, paths: [...failed], conversation: false });
  }
  // A model that loses or regains the turns along with their files needs no telling.
  if (done.size > 0 && turns.length === 0)
    tellModel(journal, redoes === undefined ? 'undo' : 'undo-reversed', [...done]);
  return {
    turns,
    problem,
    files: [...done].map(shown),
    left: left.map((file) => shown(failed.has(file.path) ? { ...file, state: 'blocked' } : file)),
  };
}

function tellModel(journal: Journal, note: string, files: Planned[]): void {
  const names = files.slice(0, MOST_FILES_NAMED).map(({ path }) => `- ${JSON.stringify(path)}`);
  if (files.length > names.length) names.push(`- and ${files.length - names.length} more`);
  const message = { role: 'user' as const, text: prompt(`prompts/${note}`, { files: names.join('\n') }) };
  journal.record({ type: 'message.added', agentId: ROOT_AGENT, messageId: UNDO_NOTE, sender: 'cadre', message });
}
