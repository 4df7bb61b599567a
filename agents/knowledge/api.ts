import type { KnowledgeApi } from '../../shared/knowledge.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { Workspace } from '../definitions/settings.ts';
import type { KeySources } from '../models/endpoint.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';

const survey = () => import('./survey.ts');

export function createKnowledge(services: Services & KeySources): KnowledgeApi {
  const at = (folder: string): Workspace => workspaceAt(services, workspaceFolder(folder));
  return {
    listGuides: async (workspace, nested) => (await survey()).listGuides(services, at(workspace), nested),
    measureContext: async (workspace, runId) => (await survey()).measureContext(services, at(workspace).path, runId),
    contextWindow: async (workspace, model) => (await survey()).contextWindow(services, at(workspace), model),
  };
}
