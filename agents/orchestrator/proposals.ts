import { summarizeCall } from '../../shared/calls.ts';
import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { isOpenProposal } from '../../shared/proposals.ts';
import type { RunView, ToolItem } from '../../shared/run-view.ts';
import { Harness, type Supervisor } from '../harness/harness.ts';
import { prompt } from '../prompts.ts';
import { tell } from './mail.ts';
import type { Stage } from './stage.ts';
import { supervisorFor } from './supervisor.ts';

export interface ProposalRef {
  agentId: string;
  key: string;
}

export function openProposal({ agents }: RunView, { agentId, key }: ProposalRef): ToolItem {
  const item = agents[agentId]?.items.find((candidate) => candidate.key === key);
  if (item?.kind === 'tool' && isOpenProposal(item)) return item;
  throw new ProblemError('proposalGone');
}

/** Makes a proposed call for the user. Their click stands for the ordinary approval; what is forbidden stays so. */
export async function applyProposal(
  stage: Stage,
  { agentId, key }: ProposalRef,
  signal: AbortSignal,
): Promise<Outcome> {
  const { journal, run } = stage;
  const { call } = openProposal(journal.view, { agentId, key });
  const agent = journal.agents.get(agentId);
  if (!agent || agent.copy) throw new ProblemError('proposalGone');
  const usual = supervisorFor(stage, agent, signal, () => Promise.reject(new Error('A proposal does not delegate.')));
  const supervisor: Supervisor = {
    ...usual,
    situation: () => ({ ...usual.situation(), autonomy: 'ask' }),
    approve: (callId, request, ...rest) =>
      ['risky', 'noSandbox'].includes(request.reason)
        ? Promise.resolve({ kind: 'allow', scope: 'once' })
        : usual.approve(callId, request, ...rest),
    // The call has its result in the agent's history already, and may have only one.
    caller: { ...usual.caller, record: () => {} },
  };
  const result = await new Harness(supervisor).callTool(call);
  journal.record({ type: 'proposal.applied', agentId, key, result });
  const text = prompt('prompts/applied', {
    call: `${call.name} ${summarizeCall(call, run.workspace)}`,
    result: result.text,
  });
  tell(journal, ROOT_AGENT, text);
  const failed = result.failure !== undefined || (result.view?.kind === 'command' && Boolean(result.view.exitCode));
  return { status: failed ? 'failed' : 'done', text: '' };
}
