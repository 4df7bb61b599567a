import { create } from 'zustand';
import { useApp } from './app.ts';
import { showPanel, withRun } from './chat.ts';
import { call } from './main-process.ts';

/** Where the proof of a chat was last saved. */
export const useExported = create<{ runId?: string; path?: string }>(() => ({}));

export function exportProof(): void {
  showPanel('proof');
  withRun(async (runId) => {
    useExported.setState({ runId, path: await call('exportProof', runId, useApp.getState().preferences.spoken) });
  });
}
