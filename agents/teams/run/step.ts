import { ProblemError, problemOf } from '../../../shared/problems.ts';
import { outputsOf } from '../../../shared/teams/references.ts';
import { kindOf, type StepKind } from '../../../shared/teams/schema.ts';
import { callOfStep, type StepResult, type TeamView } from '../../../shared/teams/view.ts';
import { cutMiddle } from '../../loop/compaction.ts';
import { agentsIn, delegatesAmong } from '../../orchestrator/delegates.ts';
import { rosterOf } from '../../orchestrator/listing.ts';
import { runAgentStep } from './agent-step.ts';
import { isYes, runApprovalStep } from './approval-step.ts';
import { runCommandStep } from './command-step.ts';
import type { StepJob, StepWork } from './job.ts';
import { runTeamStep } from './team-step.ts';
import { asText, holds, itemsOf, type Scope } from './values.ts';

const LONGEST_OUTPUT = 30_000;
const STOPPED: StepResult = { status: 'stopped', output: '' };
const SKIPPED: StepResult = { status: 'skipped', output: '' };

const RUNNERS: Record<StepKind, (job: StepJob) => Promise<StepResult>> = {
  agent: runAgentStep,
  run: runCommandStep,
  approve: runApprovalStep,
  team: runTeamStep,
  check: async (job) => (await import('./check-step.ts')).runCheckStep(job),
};

const failure = (error: unknown, signal: AbortSignal): StepResult =>
  signal.aborted ? STOPPED : { status: 'failed', output: '', problem: problemOf(error) };

/** Does one step, from its start or from where it was stopped, and records how it ended. */
export async function performStep(work: StepWork): Promise<void> {
  const { stage, teamId, step, signal } = work;
  stage.journal.record({ type: 'step.started', teamId, stepId: step.id });
  const result = await resultOf(work).catch((error: unknown) => failure(error, signal));
  stage.journal.record({ type: 'step.ended', teamId, stepId: step.id, result });
}

async function resultOf(work: StepWork): Promise<StepResult> {
  const { stage, conductor, teamId, step, signal } = work;
  const view = conductor.viewOf(teamId);
  const state = view.steps[step.id];
  const scope: Scope = { view, agents: () => rosterOf(delegatesAmong(agentsIn(stage))) };
  if (!state || (step.if !== undefined && !holds(step.if, scope))) return SKIPPED;
  if (!step.repeatable && !(await mayRepeat(work, view))) return SKIPPED;
  const run = RUNNERS[kindOf(step)];
  if (step.forEach === undefined) return run({ ...work, entry: 0, scope, state });

  const items = itemsOf(step, scope);
  const entries = items.map(async (item, entry) => {
    const key = asText(item);
    const { ended } = state.entries[entry] ?? {};
    if (ended?.key === key && ended.result.status === 'passed') return ended.result;
    const result = await run({ ...work, entry, scope: { ...scope, item }, state }).catch((error: unknown) =>
      failure(error, signal),
    );
    stage.journal.record({ type: 'step.entryEnded', teamId, stepId: step.id, entry, key, result });
    return result;
  });
  return combined(work, items, await Promise.all(entries));
}

/** The results for a list as one. Each output becomes a list, in the order of the items. */
function combined({ step }: StepWork, items: unknown[], results: StepResult[]): StepResult {
  const status =
    (['failed', 'stopped'] as const).find((bad) => results.some((result) => result.status === bad)) ?? 'passed';
  const told = results.flatMap(({ output, status: own }, index) =>
    own === status ? `[${asText(items[index])}]\n${output}` : [],
  );
  const keys = Object.keys(outputsOf(step) ?? {}).map((key) => key.replace(/\?$/, ''));
  return {
    status,
    output: cutMiddle(told.join('\n\n'), LONGEST_OUTPUT),
    outputs:
      keys.length > 0
        ? Object.fromEntries(keys.map((key) => [key, results.map(({ outputs }) => outputs?.[key])]))
        : undefined,
    files: [...new Set(results.flatMap(({ files = [] }) => files))],
    problem: results.find(({ problem }) => problem)?.problem,
  };
}

/** False if the user wants to go on without it. It looks at the whole run, since a team inside another starts anew each time. */
async function mayRepeat({ stage, step, words, signal }: StepWork, { id, team, agentId }: TeamView): Promise<boolean> {
  const { journal, run } = stage;
  const hasRun = Object.values(journal.view.teams).some(
    (other) => other.team.file === team.file && other.steps[step.id]?.wasStaffed,
  );
  if (!hasRun) return true;
  const [again, without] = [words.say('runAgain'), words.say('goOnWithout')];
  const question = {
    kind: 'question' as const,
    question: words.say('askAgain', { step: step.title ?? step.id }),
    options: [again, without, words.say('doNotRun')],
  };
  const answer = await run.requests.ask({ journal, agentId, callId: callOfStep(id, step.id) }, question, signal);
  if (answer?.kind === 'reply' && answer.text === without) return false;
  if (answer && isYes(answer, again)) return true;
  throw new ProblemError(answer ? 'stepNotRepeated' : 'stepNeedsPerson');
}
