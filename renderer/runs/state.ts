import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { RunSummary } from '../../shared/engine-api.ts';
import type { Problem } from '../../shared/problems.ts';
import type { RunQuery } from '../../shared/records.ts';
import { openChat, useChat } from '../state/chat.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { openFolder } from '../state/workspace.ts';

const POLL_MS = 1000;

interface RunsState {
  tab: 'list' | 'charts';
  query: Omit<RunQuery, 'limit'>;
  /** How many runs the list holds, once it has been scrolled far. */
  limit?: number;
  /** The list's current row, which is kept while its run is open. */
  currentId?: string;
  isOpen: boolean;
  /** Goes up whenever runs may have changed, so that they are read again. */
  revision: number;
}

export const useRuns = create<RunsState>(() => ({ tab: 'list', query: {}, isOpen: false, revision: 0 }));

export const reloadRuns = (): void => useRuns.setState(({ revision }) => ({ revision: revision + 1 }));

// The chats are read again whenever any run begins or ends, and when the window is focused.
useChat.subscribe(({ runs }, before) => runs !== before.runs && reloadRuns());

export const narrowRuns = (change: RunsState['query']): void =>
  useRuns.setState(({ query }) => ({ query: { ...query, ...change }, currentId: undefined, limit: undefined }));

export const openRun = (currentId: string): void => useRuns.setState({ currentId, isOpen: true });
export const closeRun = (): void => useRuns.setState({ isOpen: false });

export async function openAsChat({ id, workspace }: RunSummary): Promise<void> {
  await openFolder(workspace);
  openChat(id);
}

export const isAtWork = ({ status }: RunSummary): boolean => status === 'working' || status === 'waiting';

/** As `useLoaded`, but the last value stays while another loads, and it is read again for as long as it `isChanging`. */
export function useRecord<Value>(
  subject: unknown,
  load: () => Promise<Value>,
  isChanging?: (value: Value) => boolean,
): { value?: Value; problem?: Problem; isStale: boolean } {
  const revision = useRuns((runs) => runs.revision);
  const [polls, setPolls] = useState(0);
  const { loaded, problem } = useLoaded(subject, load, revision + polls);
  const [last, setLast] = useState(loaded);
  if (loaded && loaded !== last) setLast(loaded);
  const polling = loaded !== undefined && isChanging?.(loaded.value);
  useEffect(() => {
    const timer = polling ? setTimeout(() => setPolls((count) => count + 1), POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [polling, loaded]);
  return { value: problem ? undefined : (loaded ?? last)?.value, problem, isStale: !loaded && !problem };
}
