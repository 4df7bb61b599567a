import { join } from 'node:path';
import { app, dialog } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import type { RECORD_CALLS } from '../shared/records.ts';
import type { Handlers } from './ipc.ts';

export function runHandlers(engine: Engine): Pick<Handlers, keyof typeof RECORD_CALLS> {
  return {
    searchRuns: (query) => engine.searchRuns(query),
    readTimeline: async (runId, text) => JSON.stringify(await engine.readTimeline(runId, text)),
    readStep: (runId, stepId) => engine.readStep(runId, stepId),
    runStatistics: (days, scope) => engine.runStatistics(days, scope),
    countExpired: (retention) => engine.countExpired(retention),
    readRetention: async () => (await engine.readSettings()).retention,
    async saveRetention({ days, runs }) {
      await engine.updateSettings({ retention: { days, runs } });
      await engine.applyRetention();
    },
    async saveRunAs(runId) {
      const { filePath } = await dialog.showSaveDialog({
        defaultPath: join(app.getPath('downloads'), `run-${runId}.jsonl`),
        filters: [{ name: 'JSON Lines', extensions: ['jsonl'] }],
      });
      if (filePath) await engine.exportRun(runId, filePath);
      return filePath || undefined;
    },
  };
}
