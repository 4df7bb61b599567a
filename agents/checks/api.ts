import type { CheckApi } from '../../shared/checks.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { Services } from '../orchestrator/run.ts';
import { listChecks } from './place.ts';

export function createChecks(services: Services): CheckApi {
  const { store } = services;
  return {
    listChecks: async (workspace) => listChecks(workspaceFolder(workspace)),
    async saveCheck(runId, name) {
      const { saveRecorded } = await import('./save.ts');
      return saveRecorded(withoutUndone(store.readEvents(runId)), store.getRun(runId).workspace, name);
    },
    async replayCheck(workspace, name, options, signal) {
      const { replay } = await import('./replay.ts');
      return replay(services, { workspace: workspaceFolder(workspace), name, options }, signal);
    },
  };
}
