import { join, resolve } from 'node:path';
import type { AgentEditorApi, AgentText } from '../../shared/agent-editor.ts';
import type { DocumentApi } from '../../shared/documents.ts';
import { ProblemError } from '../../shared/problems.ts';
import { loadAgents } from '../definitions/agents.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { Inspection } from '../definitions/inspect-agent.ts';
import type { Workspace } from '../definitions/settings.ts';
import { loadKnowledge } from '../knowledge/load.ts';
import { openingFor } from '../knowledge/opening.ts';
import { systemPrompt } from '../loop/system-prompt.ts';
import { serversNote } from '../mcp/note.ts';
import { modelFor } from '../models/roles.ts';
import { delegatesAmong } from '../orchestrator/delegates.ts';
import { rosterOf } from '../orchestrator/listing.ts';
import { loadTerms, planTurn, workspaceAt } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { specOf, TOOLS } from '../tools/registry.ts';
import { abilitiesOf } from './abilities.ts';
import { createDocuments } from './documents.ts';
import { TokenCounter } from './token-counter.ts';

export function createEditor(services: Services): AgentEditorApi & DocumentApi {
  const { env, home } = services;
  const documents = createDocuments(services);
  const at = (folder: string): Workspace => workspaceAt(services, workspaceFolder(folder));
  const inspect = async (workspace: string, agent: AgentText): Promise<Inspection> =>
    (await import('../definitions/inspect-agent.ts')).inspectAgent(services, at(workspace), agent);

  return {
    ...documents,

    async previewAgent(workspace, agent, autonomy) {
      const { definition, findings } = await inspect(workspace, agent);
      const abilities = definition ? await abilitiesOf(services, at(workspace).path, definition, { autonomy }) : [];
      return { definition, findings, abilities };
    },

    async priceAgent(workspace, agent) {
      const { definition } = await inspect(workspace, agent);
      if (!definition) return undefined;
      const { path } = at(workspace);
      const agents = definition.tools.includes('task') ? (await loadAgents(services, at(workspace))).agents : [];
      const terms = await loadTerms(services, path, {});
      const system = systemPrompt({
        definition,
        isSubagent: true,
        guides: openingFor(await loadKnowledge(services, at(workspace)), definition),
        roster: rosterOf(delegatesAmong(agents, definition.delegates)),
        servers: serversNote(definition, terms.mcp),
        cwd: resolve(path, definition.workingDir ?? '.'),
        scratch: join(home, 'scratch'),
        listed: path,
      });
      const offered = definition.tools.filter(
        (tool) => TOOLS[tool].isOffered?.({ definition, workspace: path, plan: terms }) ?? true,
      );
      const specs = offered.map((tool) => JSON.stringify(specOf(TOOLS[tool]))).join('');
      const [prompt = 0, tools = 0] = await services.resources.get(TokenCounter).count([system, specs]);
      return { prompt, tools };
    },

    async copyAgent(workspace, agent) {
      const { definition, findings } = await inspect(workspace, agent);
      if (definition) return (await import('../definitions/to-cadre-file.ts')).toCadreFile(definition);
      const problem = findings.find(({ severity }) => severity === 'error')?.problem;
      throw new ProblemError(problem?.code ?? 'notADocument', problem?.params ?? { file: agent.file });
    },

    async switchAgent(workspace, choice) {
      const { switchAgent } = await import('../definitions/switch-agent.ts');
      await switchAgent(services, at(workspace).path, choice);
    },

    async followRename(workspace, renaming) {
      const { agents } = await loadAgents(services, at(workspace));
      const { followRename } = await import('./rename.ts');
      return followRename({ env, home, workspace: at(workspace).path, documents, agents }, renaming);
    },

    async draftAgent(workspace, request, signal) {
      const { models, settings, agents } = await planTurn(services, at(workspace).path, {});
      const { draftAgent } = await import('./draft.ts');
      const watcher = { signal, delta: () => {}, retrying: () => {} };
      return draftAgent(request, {
        names: agents.map(({ name }) => name),
        async callModel(asked) {
          const reply = await models.call(
            { ...asked, model: modelFor(settings), tools: [], imageUrl: String },
            watcher,
          );
          return reply.message.text;
        },
      });
    },
  };
}
