import type { PageNews, PagesApi } from '../shared/pages.ts';

/** Sends the window the one page that it shows. Returns the way to choose that page, or none. */
export function createPageFeed(
  engine: Pick<PagesApi, 'watchPage'>,
  send: (agentId: string, news: PageNews) => void,
): (watched?: { runId: string; agentId: string }) => void {
  let stop: (() => void) | undefined;
  return (watched) => {
    stop?.();
    stop = undefined;
    if (watched) stop = engine.watchPage(watched.runId, watched.agentId, (news) => send(watched.agentId, news));
  };
}
