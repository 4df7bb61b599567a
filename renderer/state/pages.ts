import { create } from 'zustand';
import type { OpenPage, PageInput, PageNews } from '../../shared/pages.ts';
import type { RunView } from '../../shared/run-view.ts';
import { showPanel, useChat, withRun } from './chat.ts';
import { call } from './main-process.ts';

/** The page that the Browser panel watches. */
interface Watched {
  agentId?: string;
  /** Whether the main process has said yet if it is open. */
  known?: boolean;
  page?: OpenPage;
  /** The address of its latest picture. */
  frame?: string;
}

export const useWatched = create<Watched>(() => ({}));

useWatched.subscribe(
  ({ frame }, before) => before.frame && before.frame !== frame && URL.revokeObjectURL(before.frame),
);

export function takePageNews(agentId: string, news: PageNews): void {
  if (agentId !== useWatched.getState().agentId) return;
  if (news.kind === 'state') return useWatched.setState({ known: true, page: news.page });
  useWatched.setState({ frame: URL.createObjectURL(new Blob([new Uint8Array(news.jpeg)], { type: 'image/jpeg' })) });
}

/** Watches for as long as the window can be seen. Returns the way to stop. */
export function watchPage(runId: string, agentId: string): () => void {
  const follow = (): void => void call('watchPage', document.hidden ? undefined : { runId, agentId });
  useWatched.setState({ agentId }, true);
  follow();
  document.addEventListener('visibilitychange', follow);
  return () => {
    document.removeEventListener('visibilitychange', follow);
    useWatched.setState({}, true);
    void call('watchPage', undefined);
  };
}

/** The agents that have had a page. */
export const browsingAgents = ({ agents }: RunView): string[] =>
  Object.values(agents)
    .filter(({ items }) =>
      items.some((item) => item.kind === 'tool' && item.call.name === 'browser' && item.startedAt !== undefined),
    )
    .map(({ id }) => id);

/** The one that was chosen, or else one whose page is held, or else the newest. */
export const shownAgentOf = ({ view, pageAgent }: { view: RunView; pageAgent?: string }): string | undefined =>
  (pageAgent && view.agents[pageAgent]?.id) ?? view.held[0] ?? browsingAgents(view).at(-1);

export function showPage(pageAgent: string): void {
  useChat.setState({ pageAgent });
  showPanel('browser');
}

export function holdPage(agentId: string, held: boolean): void {
  // Another agent's new page must not slide under the person's hands.
  if (held) showPage(agentId);
  withRun((runId) => call('holdPage', runId, agentId, held));
}

export async function sendToPage(agentId: string, input: PageInput): Promise<void> {
  const { runId } = useChat.getState();
  if (runId) await call('sendToPage', runId, agentId, input);
}
