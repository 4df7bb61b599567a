import type { ProblemCode } from '../../../shared/problems.ts';
import { stepsFrom } from '../../../shared/teams/graph.ts';
import type { Step } from '../../../shared/teams/schema.ts';
import type { SendBack, TeamStatus, TeamView } from '../../../shared/teams/view.ts';
import { ownersOfFailure } from './blame.ts';

// Any other problem, such as a refusal or a model that cannot be reached, is no fault of the work and cannot be mended by redoing it.
const FAULTS_OF_THE_WORK: ProblemCode[] = [
  'stepBadOutputs',
  'stepConflicts',
  'stepNoTests',
  'stepLimit',
  'repeatedFailure',
  'replyEmpty',
];

export function failedOnItsMerits({ steps }: TeamView, { id }: Step): boolean {
  const { status, problem } = steps[id]?.result ?? {};
  return status === 'failed' && (!problem || FAULTS_OF_THE_WORK.includes(problem.code));
}

/** Whether the steps that need it may go ahead. */
export function isSettled(view: TeamView, step: Step): boolean {
  const status = view.steps[step.id]?.status;
  return status === 'passed' || status === 'skipped' || (step.onFail === 'continue' && failedOnItsMerits(view, step));
}

export function sendBackOf(view: TeamView, step: Step, workspace: string): SendBack[] {
  const { id, onFail } = step;
  const { sentBack = 0, result } = view.steps[id] ?? {};
  if (typeof onFail !== 'object' || !result || sentBack >= onFail.max || !failedOnItsMerits(view, step)) return [];
  const to = onFail.goto ? [onFail.goto] : ownersOfFailure(view, id, result.output, workspace);
  return to.length > 0 ? [{ from: id, to, evidence: result.output }] : [];
}

export type Move = { reset: string[]; sendBacks: SendBack[] } | { start: Step[] };

/**
 * What to do next, from the record alone, so that resuming needs no other state. A failure is sent back only once
 * nothing that depends on its target is at work: gates that fail side by side then go back together.
 */
export function nextMove(
  view: TeamView,
  isAtWork: (id: string) => boolean,
  mayGoOn: Set<string>,
  workspace: string,
): Move {
  const { steps } = view.team;
  const sendBacks = steps.flatMap((step) => sendBackOf(view, step, workspace));
  const redone = sendBacks.map(({ from, to }) => [...stepsFrom(steps, [from, ...to])]);
  const isFree = (ids: string[]): boolean => !ids.some(isAtWork);
  const free = redone.filter(isFree).flat();
  if (free.length > 0)
    return { reset: [...new Set(free)], sendBacks: sendBacks.filter((_, index) => isFree(redone[index] ?? [])) };

  const held = new Set(redone.flat());
  const open = new Set(steps.filter((step) => !isSettled(view, step)).map(({ id }) => id));
  const next = steps.filter(({ needs }) => needs.some((id) => open.has(id))).map(({ id }) => id);
  const waiting = stepsFrom(steps, next);
  const isDue = (id: string): boolean => view.steps[id]?.status === 'pending' || mayGoOn.has(id);
  return { start: steps.filter(({ id }) => isDue(id) && !isAtWork(id) && !held.has(id) && !waiting.has(id)) };
}

export function statusOf(view: TeamView): TeamStatus {
  const open = view.team.steps.filter((step) => !isSettled(view, step));
  if (open.length === 0) return 'passed';
  return open.some(({ id }) => view.steps[id]?.status === 'failed') ? 'failed' : 'stopped';
}
