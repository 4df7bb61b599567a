import { create } from 'zustand';
import type { TestResult } from '../../shared/profiles/tests.ts';
import { refreshCatalog, refreshSettings } from './app.ts';
import { refreshDocuments } from './documents.ts';
import { call } from './main-process.ts';
import { refreshRights } from './rights.ts';

interface ProfilesState {
  /** Goes up whenever the profiles, their tests or the history may have changed. */
  revision: number;
  /** The tests that are under way, which go on when the page is left. The first is running. */
  testing?: { profile: string; waiting: string[] };
  /** By profile, then by test. */
  results: Record<string, Record<string, TestResult>>;
}

export const useProfiles = create<ProfilesState>(() => ({ revision: 0, results: {} }));

export const reloadProfiles = (): void => useProfiles.setState(({ revision }) => ({ revision: revision + 1 }));

/** Waits for a change that may replace any of the settings, agents and teams, and then shows them anew. */
export async function changeProfiles<T>(change: Promise<T>): Promise<T> {
  try {
    return await change;
  } finally {
    reloadProfiles();
    await Promise.all([refreshSettings(), refreshCatalog(), refreshRights(), refreshDocuments()]);
  }
}

export const setSingleAgent = (isOn: boolean): Promise<void> => changeProfiles(call('setSingleAgent', isOn));

export function forgetResults(profile: string): void {
  useProfiles.setState(({ results }) => ({ results: { ...results, [profile]: {} } }));
}

export async function runTests(profile: string, names: string[], update: boolean): Promise<void> {
  try {
    for (const [index, name] of names.entries()) {
      useProfiles.setState({ testing: { profile, waiting: names.slice(index) } });
      const result = await call('runProfileTest', profile, name, { update });
      useProfiles.setState(({ results }) => ({
        results: { ...results, [profile]: { ...results[profile], [name]: result } },
      }));
      reloadProfiles();
      if (result.verdict === 'stopped') break;
    }
  } finally {
    useProfiles.setState({ testing: undefined });
  }
}
