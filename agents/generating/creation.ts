import type { AgentDefinition } from '../../shared/agent.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { CreationRequest, NewAgent } from '../../shared/requests.ts';
import { inspectAgent } from '../definitions/inspect-agent.ts';
import { abilitiesOf } from '../editing/abilities.ts';
import { createDocuments } from '../editing/documents.ts';
import { STOPPED } from '../harness/failure.ts';
import { ToolError } from '../harness/tool.ts';
import type { Order } from '../orchestrator/order.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import { keeping } from '../profiles/history/keeping.ts';
import { creationRefusal } from './refusal.ts';

export interface Candidate {
  shown: NewAgent;
  definition: AgentDefinition;
}

/** Before any model is paid for a design that could not be used. */
export function requireApprover({ stage, parent }: Order, saves: boolean): void {
  if (!stage.run.services.interactive)
    throw new ToolError(
      "This needs the user's approval of the new rights, and this run has nobody to ask.",
      'Use the agents that exist.',
      'refused',
    );
  const refusal = creationRefusal(parent.agent.definition, saves);
  if (refusal) throw refusal;
}

export function freeFile({ stage: { run } }: Order, kind: 'agents' | 'teams', name: string): Promise<string> {
  return createDocuments(run.services).newDocumentFile(run.workspace, kind, 'workspace', name);
}

/** An agent as it would be with its file in the workspace, and what it could then do. */
export async function candidateFor(order: Order, text: string, name: string, saves: boolean): Promise<Candidate> {
  const { run, journal, plan } = order.stage;
  const { services, workspace } = run;
  const file = await freeFile(order, 'agents', name);
  const { definition, findings } = await inspectAgent(services, workspaceAt(services, workspace), { file, text });
  if (!definition) throw new ProblemError(findings[0]?.problem.code ?? 'agentFileBare', findings[0]?.problem.params);
  const abilities = await abilitiesOf(services, workspace, definition, {
    ...plan.options,
    autonomy: journal.view.autonomy,
  });
  return {
    definition,
    shown: {
      name: definition.name,
      description: definition.description,
      text,
      abilities,
      file: saves ? file : undefined,
    },
  };
}

/** Asks the user once for all of it, writes the files, and lets the run use the agents at once. A refusal throws. */
export async function create(
  { stage, parent, callId, signal }: Order,
  agents: Candidate[],
  team?: CreationRequest['team'],
): Promise<void> {
  const { run, journal } = stage;
  const request: CreationRequest = { kind: 'creation', agents: agents.map(({ shown }) => shown), team };
  const answer = await run.requests.ask({ journal, agentId: parent.agent.agentId, callId }, request, signal);
  if (!answer) throw STOPPED;
  if (answer.kind !== 'allow') {
    const words = answer.kind === 'refuse' ? answer.advice : answer.text;
    throw new ToolError(
      'The user refused it, and nothing was saved.',
      words ? `Follow what they said: ${words}` : 'Ask what to change.',
      'refused',
    );
  }
  const files = [...request.agents, ...(team ? [team] : [])].flatMap(({ file, text }) => (file ? { file, text } : []));
  const documents = createDocuments(run.services);
  const saveAll = async (): Promise<void> => {
    for (const document of files) await documents.saveDocument(run.workspace, document);
  };
  const paths = files.map(({ file }) => file);
  if (paths.length > 0) await parent.supervisor.changing(paths, () => keeping(run.services.home, [], saveAll));
  for (const { definition } of agents) journal.record({ type: 'agent.generated', definition });
}
