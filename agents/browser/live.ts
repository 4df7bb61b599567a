import type { PagesApi } from '../../shared/pages.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Run } from '../orchestrator/run.ts';
import { type LivePage, LivePages } from './live-pages.ts';
import { watchPage } from './live-watch.ts';

export function createPagesApi(runOf: (runId: string) => Run): PagesApi {
  const pageOf = (run: Run, agentId: string): LivePage | undefined => run.resources.peek(LivePages)?.find(agentId);
  return {
    watchPage(runId, agentId, listener) {
      const run = runOf(runId);
      return watchPage(() => pageOf(run, agentId)?.session, listener);
    },
    async holdPage(runId, agentId, held) {
      const run = runOf(runId);
      const page = pageOf(run, agentId);
      if (!held) await page?.hand.handBack();
      else if (page?.session.current) page.hand.takeOver();
      else throw new ProblemError('pageClosed', { agent: agentId });
      run.services.emit({ type: 'pages.held', runId, agentIds: run.resources.get(LivePages).held });
    },
    sendToPage: async (runId, agentId, input) => pageOf(runOf(runId), agentId)?.hand.send(input),
  };
}
