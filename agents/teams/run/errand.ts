import type { AgentDefinition, ToolName } from '../../../shared/agent.ts';
import type { ToolCall } from '../../../shared/messages.ts';
import type { ToolResult } from '../../../shared/results.ts';
import type { StepResult } from '../../../shared/teams/view.ts';
import { Harness, type Supervisor } from '../../harness/harness.ts';
import type { Tool } from '../../harness/tool.ts';
import { closeCalls, openCalls } from '../../orchestrator/loose-ends.ts';
import { changedUnder } from '../../orchestrator/handover.ts';
import { begunEntry, hire, staff, type StepJob } from './job.ts';

interface Errand {
  name: ToolName;
  input: object;
  /** Makes the call, and judges it. `make` takes it through the harness with the given tool. */
  perform: (make: (tool: Tool) => Promise<ToolResult>, supervisor: Supervisor, call: ToolCall) => Promise<StepResult>;
  needsSeat: boolean;
  login?: string;
}

/** A model is told what to do next; a person or a later step needs the cause alone. */
export const withoutAdvice = (text: string): string => text.replace(/^Error: /m, '').replace(/\nNext: .*$/, '');

/** For a call that did not get as far as a verdict on the work. */
export function unjudged({ text, failure, problem, view }: ToolResult): StepResult | undefined {
  if (view?.kind === 'proposal') return { status: 'failed', output: '', problem: { code: 'stepProposed' } };
  if (failure === 'stopped') return { status: 'stopped', output: '' };
  if (!failure || failure === 'timeout') return undefined;
  return {
    status: 'failed',
    output: '',
    problem: problem ?? { code: 'stepRefused', params: { detail: withoutAdvice(text) } },
  };
}

/**
 * A step that needs no model is one tool call by an agent of its own. It so has an agent's policy, approvals,
 * checkpoints and record, and never more rights than an agent could have.
 */
export async function runErrand(job: StepJob, { name, input, perform, needsSeat, login }: Errand): Promise<StepResult> {
  const { stage, crew, step, scope, signal, state } = job;
  const { journal } = stage;
  const { file, source } = scope.view.team;
  const definition: AgentDefinition = {
    name: step.id,
    description: '',
    instructions: '',
    file,
    source,
    tools: [name],
    readOnly: false,
    browser: 'type',
    login,
    warnings: [],
  };
  const agent = journal.agents.get(begunEntry(job)?.agentId ?? '') ?? hire(job, definition);
  const { agentId } = agent;
  staff(job, { agentId });

  // A call that was waiting for the user when Cadre ended is made again as it was, so that their answer finds it.
  const wanted = JSON.stringify(input);
  const open = openCalls(journal.viewOf(agentId)).find(({ call }) => call.arguments === wanted);
  const call = open?.call ?? { id: `step-${journal.view.lastSeq}`, name, arguments: wanted };
  if (!open)
    for (const event of [...closeCalls(journal.viewOf(agentId)), { type: 'call.made' as const, agentId, call }])
      journal.record(event);

  let result: StepResult = { status: 'stopped', output: '' };
  const outcome = await crew.employ({
    agent,
    needsSeat,
    maxSteps: 0,
    above: signal,
    async perform({ supervisor }) {
      result = await perform((tool) => new Harness({ ...supervisor, tools: [tool] }).callTool(call), supervisor, call);
      const status = result.status === 'failed' || result.status === 'stopped' ? result.status : 'done';
      return { status, text: '', problem: result.problem };
    },
  });
  for (const event of closeCalls(journal.viewOf(agentId))) journal.record(event);
  if (outcome.status === 'failed' && result.status === 'stopped')
    return { ...result, status: 'failed', problem: outcome.problem };
  return { ...result, files: await changedUnder(stage, agentId, state.attemptSeq) };
}
