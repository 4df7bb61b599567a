import type { Problem } from '../../shared/problems.ts';
import type { RunView } from '../../shared/run-view.ts';
import type { JobEnding } from '../../shared/tasks/api.ts';
import { isCheckAlone, type TaskSpec } from '../../shared/tasks/spec.ts';
import { isBudgetProblem } from '../orchestrator/budget.ts';
import { holdResult } from '../orchestrator/held.ts';
import type { StoredJob } from '../store/jobs.ts';
import type { Office } from './office.ts';
import { advance, backOffMs, type Ending, endJob, needsTheUser } from './queue.ts';

const CHECK_FAILURES: Problem['code'][] = ['checkFailed', 'checkRanNoTests', 'taskCheckFailed'];

function endingOf({ spend, agents, outcome }: RunView, state: JobEnding, problem?: Problem): Ending {
  const calledModel =
    spend.unpriced || spend.input + spend.output > 0 || Object.values(agents).some(({ step }) => step > 0);
  return { state, problem, calledModel, dollars: spend.unpriced ? undefined : spend.cost, report: outcome?.text };
}

/** For a continuous task: how it ends after this cycle, or nothing if it goes on. */
function afterCycle(spec: TaskSpec, job: StoredJob, view: RunView, ending: Ending): Ending | undefined {
  const { state, problem } = ending;
  if (spec.trigger.kind !== 'continuous' || state === 'stopped' || needsTheUser(problem)) return ending;
  if (problem && isBudgetProblem(problem) && problem.code !== 'minutesBudget') return ending;
  if (spec.check && state === 'done' && hasPassed(view)) return ending;
  if (job.cycles < spec.trigger.cycles) return undefined;
  if (!spec.check) return ending;
  return { ...ending, state: 'limit', problem: { code: 'taskCyclesSpent', params: { cycles: job.cycles } } };
}

/** A turn is also done when its check could not see the work, which leaves the goal unmet. */
function hasPassed({ agents, turn }: RunView): boolean {
  const checkers = Object.values(agents).filter(
    ({ name, assignedSeq }) => name === 'check' && assignedSeq > (turn?.seq ?? 0),
  );
  return checkers.toSorted((a, b) => a.assignedSeq - b.assignedSeq).at(-1)?.status === 'done';
}

/** Draws the consequences of a turn that has ended: the job ends, or rests before its next cycle. */
export function settle({ store, orchestrator }: Office, job: StoredJob, runId: string, status: JobEnding): boolean {
  const { spec, failures } = store.tasks.get(job.taskId);
  const view = orchestrator.viewOf(runId);
  const { problem } = view.outcome ?? {};
  const ending = afterCycle(spec, job, view, endingOf(view, status, problem));
  if (ending) return endJob(store, job, ending);

  // An unmet goal is the ordinary end of a cycle. A model that cannot be reached is not.
  const isFault = status === 'failed' && !isCheckAlone(spec) && !(problem && CHECK_FAILURES.includes(problem.code));
  const pauseMs = spec.trigger.kind === 'continuous' ? spec.trigger.pauseSeconds * 1000 : 0;
  const inARow = isFault ? failures + 1 : 0;
  const wait = backOffMs(inARow);
  return advance(store, job, () => {
    const { calledModel, dollars } = endingOf(view, status);
    const notBefore = Date.now() + Math.max(pauseMs, wait);
    store.jobs.update(job.id, {
      state: 'resting',
      notBefore,
      calledModel,
      dollars,
      problem: isFault ? problem : undefined,
    });
    store.tasks.update(job.taskId, { failures: inARow, backOffUntil: wait > 0 ? notBefore : undefined });
  });
}

/** Ends a job that no process is working on. What its run has changed so far goes to the inbox. */
export async function abandon(office: Office, job: StoredJob, state: JobEnding, problem?: Problem): Promise<void> {
  const { store, orchestrator } = office;
  const { runId } = job;
  const ending = runId ? endingOf(orchestrator.viewOf(runId), state, problem) : { state, problem };
  if (!endJob(store, job, ending) || !runId || job.state === 'resting') return;
  await orchestrator.whileIdle(runId, (run, journal) => holdResult({ run, journal }));
  await orchestrator.letGo(runId);
}
