import { create } from 'zustand';
import type { AgentCatalog } from '../../shared/agent.ts';
import type { PreferencesPatch } from '../../shared/ipc.ts';
import type { Preferences } from '../../shared/window-api.ts';
import type { ModelStatus } from '../../shared/models.ts';
import { problemOf } from '../../shared/problems.ts';
import { call } from './main-process.ts';
import { translator } from './texts.ts';

export type Screen =
  | 'setup'
  | 'chat'
  | 'agents'
  | 'teams'
  | 'tasks'
  | 'runs'
  | 'memory'
  | 'settings'
  | 'profiles'
  | 'doctor';

interface AppState {
  screen: Screen;
  paletteOpen: boolean;
  workspace?: string;
  recent: string[];
  preferences: Preferences;
  model?: ModelStatus;
  /** How often the settings have been read. */
  settingsRead: number;
  catalog: AgentCatalog;
}

const NO_AGENTS: AgentCatalog = { agents: [], inactive: [], broken: [], problems: [] };

export const useApp = create<AppState>(() => ({
  screen: 'chat',
  paletteOpen: false,
  recent: [],
  preferences: {
    language: 'system',
    spoken: 'en',
    theme: 'system',
    autonomy: 'ask',
    singleAgent: false,
  },
  settingsRead: 0,
  catalog: NO_AGENTS,
}));

export const showScreen = (screen: Screen): void => useApp.setState({ screen });

export async function refreshSettings(): Promise<void> {
  const [preferences, model] = await Promise.all([
    call('readPreferences', useApp.getState().workspace),
    // It fails on a broken settings file, which `preferences.problem` reports.
    call('modelStatus').catch(() => undefined),
  ]);
  if (translator.language !== preferences.spoken) await translator.changeLanguage(preferences.spoken);
  document.documentElement.lang = preferences.spoken;
  useApp.setState(({ settingsRead }) => ({ preferences, model, settingsRead: settingsRead + 1 }));
}

export async function savePreferences(patch: PreferencesPatch): Promise<void> {
  await call('savePreferences', patch);
  await refreshSettings();
}

export async function refreshCatalog(): Promise<void> {
  const { workspace } = useApp.getState();
  if (!workspace) return;
  const catalog = await call('listAgents', workspace).catch((error: unknown) => ({
    ...NO_AGENTS,
    problems: [problemOf(error)],
  }));
  if (workspace === useApp.getState().workspace) useApp.setState({ catalog });
}
