import type { AgentCreated, Outcome } from '../../../shared/events.ts';
import { ProblemError } from '../../../shared/problems.ts';
import { outputsOf } from '../../../shared/teams/references.ts';
import type { StepResult } from '../../../shared/teams/view.ts';
import { cutMiddle } from '../../loop/compaction.ts';
import { agentsIn } from '../../orchestrator/delegates.ts';
import { hasLooked, type HandedBack, handOver } from '../../orchestrator/handover.ts';
import { receive, tell } from '../../orchestrator/mail.ts';
import { learnContext } from '../../orchestrator/small-context.ts';
import type { Worker } from '../../orchestrator/worker.ts';
import { prompt } from '../../prompts.ts';
import { faultInDesign } from '../design/stage-check.ts';
import { agentOfStep } from '../members.ts';
import { briefingFor } from './briefing.ts';
import { begunEntry, hire, staff, type StepJob } from './job.ts';
import { readOutputs, type ReadOutputs } from './outputs.ts';

const LONGEST_REPORT = 12_000;

async function outputsIn(job: StepJob, agentId: string, text: string): Promise<ReadOutputs | undefined> {
  const shapes = outputsOf(job.step);
  const read = shapes && readOutputs(text, shapes);
  if (!read || 'fault' in read) return read;
  const { journal } = job.stage;
  const isHearsay = job.step.gate && read.outputs['passed'] && !hasLooked(journal, agentId, job.state.attemptSeq);
  const fault = isHearsay
    ? 'It says that the work passed, but nothing was looked at or run.'
    : await faultInDesign(job, read.outputs);
  return fault ? { fault } : read;
}

/** Outputs that are missing or wrong get one attempt at repair. */
async function workToOutputs(job: StepJob, worker: Worker): Promise<Outcome> {
  const outcome = await worker.work();
  const read = outcome.status === 'done' ? await outputsIn(job, worker.agent.agentId, outcome.text) : undefined;
  if (!read || !('fault' in read)) return outcome;
  worker.tell(prompt('prompts/team-repair', { fault: read.fault }));
  return worker.work();
}

/** The agent, with its message. One that has done the step before does it again, since it knows the work. */
function brief(job: StepJob): { agent: AgentCreated; earlier?: Outcome } {
  const { stage, step, scope, state, entry } = job;
  const { journal } = stage;
  const known = journal.agents.get(state.entries[entry]?.agentId ?? '');
  const begun = begunEntry(job);
  if (known && begun) {
    const { outcome, assignedSeq } = journal.viewOf(known.agentId);
    const ended = assignedSeq > begun.seq ? outcome : undefined;
    if (ended?.status === 'stopped') tell(journal, known.agentId, prompt('prompts/resume'));
    return { agent: known, earlier: ended?.status === 'done' ? ended : undefined };
  }
  const definition = known?.definition ?? agentOfStep(scope.view.team, step.agent ?? '', agentsIn(stage));
  if (!definition) throw new ProblemError('teamNoSuchAgent', { where: step.id, name: step.agent ?? '' });
  const agent = known ?? hire(job, definition);
  receive(journal, agent.agentId, 'parent', briefingFor(job, known !== undefined));
  staff(job, { agentId: agent.agentId });
  return { agent };
}

export async function runAgentStep(job: StepJob): Promise<StepResult> {
  const { stage, crew, signal, state } = job;
  const wanted = job.step.model ?? agentOfStep(job.scope.view.team, job.step.agent ?? '', agentsIn(stage))?.model;
  await learnContext(stage.plan, { model: wanted }, signal);
  const { agent, earlier } = brief(job);
  const { options, settings } = stage.plan;
  const maxSteps = agent.definition.maxTurns ?? options.maxSteps ?? settings.limits.steps;
  const work = (done?: Outcome): Promise<HandedBack> =>
    handOver(
      stage,
      crew,
      { agent, maxSteps, above: signal, needsSeat: true, perform: (worker) => workToOutputs(job, worker) },
      { since: state.attemptSeq, earlier: done },
    );

  let back = await work(earlier);
  const files = new Set(back.changedFiles);
  const notes = (): string => back.conflicts.map(({ path, note }) => `- ${path}: ${note}`).join('\n');
  if (back.conflicts.length > 0) {
    tell(stage.journal, agent.agentId, prompt('prompts/team-conflicts', { conflicts: notes() }));
    back = await work();
  }
  const { status, text, problem } = back.outcome;
  const result = { output: cutMiddle(text, LONGEST_REPORT), files: [...files.union(new Set(back.changedFiles))] };
  if (back.empty) return { ...result, status: 'failed', problem: { code: 'replyEmpty' } };
  if (status !== 'done')
    return { ...result, status: status === 'stopped' || status === 'interrupted' ? 'stopped' : 'failed', problem };
  if (back.conflicts.length > 0) {
    const params = { files: back.conflicts.map(({ path }) => path).join(', ') };
    return { ...result, status: 'failed', output: notes(), problem: { code: 'stepConflicts', params } };
  }
  const read = await outputsIn(job, agent.agentId, text);
  if (!read) return { ...result, status: 'passed' };
  if ('fault' in read)
    return { ...result, status: 'failed', problem: { code: 'stepBadOutputs', params: { detail: read.fault } } };
  const passed = !job.step.gate || read.outputs['passed'] === true;
  const output = cutMiddle(read.rest || (passed ? '' : JSON.stringify(read.outputs)), LONGEST_REPORT);
  return { ...result, status: passed ? 'passed' : 'failed', output, outputs: read.outputs };
}
