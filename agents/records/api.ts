import type { Engine } from '../../shared/engine-api.ts';
import type { AnyEvent } from '../../shared/events.ts';
import type { RecordsApi } from '../../shared/records.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';
import type { Records } from './records.ts';

// A turn is indexed this long after it ends. If the process is gone by then, the next search does it.
const SETTLE_AFTER_MS = 2000;

interface RecordKeeper {
  api: RecordsApi & Pick<Engine, 'deleteRun'>;
  hear: (event: AnyEvent) => void;
  close: () => Promise<void>;
}

/** The work behind it loads at first use, so that neither a launch nor a step pays for it. */
export function createRecords(services: Services, orchestrator: Orchestrator): RecordKeeper {
  let loading: Promise<Records> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const load = (): Promise<Records> =>
    (loading ??= import('./records.ts').then(({ Records }) => new Records(services, orchestrator)));

  const api: RecordKeeper['api'] = {
    searchRuns: async (query) => (await load()).searchRuns(query),
    readTimeline: async (runId, text) => (await load()).readTimeline(runId, text),
    readStep: async (runId, stepId) => (await load()).readStep(runId, stepId),
    runStatistics: async (days, scope) => (await load()).runStatistics(days, scope),
    runAsJsonLines: async (runId) => (await load()).runAsJsonLines(runId),
    exportRun: async (runId, path) => (await load()).exportRun(runId, path),
    countExpired: async (retention) => (await load()).countExpired(retention),
    applyRetention: async () => (await load()).applyRetention(),
    deleteRuns: async (runIds) => (await load()).deleteRuns(runIds),
    deleteRun: (runId) => api.deleteRuns([runId]),
    finishWiping: async () => (await load()).finishWiping(),
    indexRuns: async () => (await load()).indexRuns(),
  };
  const settle = (): Promise<boolean> => api.indexRuns().then(() => api.finishWiping());
  return {
    api,
    hear({ type }) {
      if (type !== 'turn.ended') return;
      clearTimeout(timer);
      // What fails here stays on record as undone, and whoever next asks is told why.
      timer = setTimeout(() => void settle().catch(() => {}), SETTLE_AFTER_MS).unref();
    },
    async close() {
      clearTimeout(timer);
      await (await loading)?.close();
    },
  };
}
