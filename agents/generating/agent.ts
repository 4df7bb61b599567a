import { readAgentFields } from '../../shared/agent-fields.ts';
import { loadAgents } from '../definitions/agents.ts';
import { draftAgent } from '../editing/draft.ts';
import { shortPath } from '../files/real-path.ts';
import type { Report } from '../harness/tool.ts';
import type { Order } from '../orchestrator/order.ts';
import { agentsIn } from '../orchestrator/delegates.ts';
import { wholeReport } from '../orchestrator/handover.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import { candidateFor, create, requireApprover } from './creation.ts';

export async function generateAgent(order: Order, words: string, save: boolean): Promise<Report> {
  const { stage, parent } = order;
  requireApprover(order, save);
  const { services, workspace } = stage.run;
  // A second file with the name of one that is switched off would break one of the two.
  const { inactive } = await loadAgents(services, workspaceAt(services, workspace));
  const names = [...agentsIn(stage), ...inactive.map(({ definition }) => definition)].map(({ name }) => name);
  const { text } = await draftAgent({ words }, { names, callModel: (request) => parent.consult(request) });
  const candidate = await candidateFor(order, text, String(readAgentFields(text)?.['name']), save);
  await create(order, [candidate]);
  const { name, description, tools, file } = candidate.definition;
  const kept = save ? `It is saved as ${shortPath(workspace, file)}.` : 'It lasts for this chat.';
  return wholeReport(
    `You can now delegate to ${name}: ${description}\nIts tools: ${tools.join(', ') || 'none'}. ${kept}`,
  );
}
