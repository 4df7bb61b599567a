import { join } from 'node:path';
import type { Trust } from '../../shared/engine-api.ts';
import { withProvidersOf } from '../../shared/model-settings.ts';
import { ProblemError } from '../../shared/problems.ts';
import { type CommandRules, type Settings, type SettingsPatch, settingsSchema } from '../../shared/settings.ts';
import { configuredModels } from '../models/roles.ts';
import { readSteadily } from '../profiles/steady.ts';
import { readDefinitionFile } from './definition-file.ts';
import { CADRE_FOLDER } from './home.ts';
import { splitSettings } from './trust.ts';

export const settingsFile = (folder: string): string => join(folder, 'settings.jsonc');

// Not even a trusted repository may redirect the key, name a program to run, loosen the sandbox, or delete runs.
export const HOME_ONLY = [
  'endpoint',
  'providers',
  'prices',
  'browser',
  'search',
  'sandbox',
  'lsp',
  'memory',
  'tasks',
  'tray',
  'singleAgent',
  'retention',
  'language',
  'theme',
] as const;

export interface Workspace {
  path: string;
  /** Asked only when something waits for it. */
  isTrusted(): boolean;
  trustsServer?(digest: string): boolean;
}

/** The defaults, then the home's file, then the workspace's, then the environment. */
export async function loadSettings(env: NodeJS.ProcessEnv, home: string, workspace?: Workspace): Promise<Settings> {
  return (await loadLayers(env, home, workspace)).settings;
}

export async function loadLayers(
  env: NodeJS.ProcessEnv,
  home: string,
  workspace?: Workspace,
): Promise<{ settings: Settings; waiting: Trust['waiting'] }> {
  const written = settingsSchema.parse(await readSteadily(home, () => readLayer(home)));
  const chosen = [written, withEnvironment(written, env)].flatMap(configuredModels);
  const base = { ...written, providers: withProvidersOf(chosen, written.providers) };
  const own = workspace && join(workspace.path, CADRE_FOLDER);
  if (!own || own === home) return { settings: withEnvironment(base, env), waiting: [] };

  const file = settingsFile(own);
  const layer = await readLayer(own);
  // The embedding model is sent the user's personal memory too.
  const key = layer.models?.embedding === undefined ? HOME_ONLY.find((name) => name in layer) : 'models.embedding';
  if (key) throw new ProblemError('settingNotForWorkspace', { file, key, home: settingsFile(home) });
  const { narrowed, waiting } = splitSettings(file, layer, base);
  return {
    settings: withEnvironment(overlay(base, waiting.length > 0 && workspace.isTrusted() ? layer : narrowed), env),
    waiting,
  };
}

export function joinRules(
  one: CommandRules,
  { allow = [], ask = [], deny = [] }: Partial<CommandRules> = {},
): CommandRules {
  return { allow: [...one.allow, ...allow], ask: [...one.ask, ...ask], deny: [...one.deny, ...deny] };
}

function overlay(base: Settings, layer: SettingsPatch): Settings {
  return {
    ...base,
    autonomy: layer.autonomy ?? base.autonomy,
    allowedHosts: [...base.allowedHosts, ...(layer.allowedHosts ?? [])],
    disabledAgents: [...base.disabledAgents, ...(layer.disabledAgents ?? [])],
    permissions: joinRules(base.permissions, layer.permissions),
    models: {
      ...base.models,
      ...layer.models,
      ...(layer.models?.images && { images: { ...base.models.images, ...layer.models.images } }),
      ...(layer.models?.options && { options: { ...base.models.options, ...layer.models.options } }),
      ...(layer.models?.contextTokens && {
        contextTokens: { ...base.models.contextTokens, ...layer.models.contextTokens },
      }),
    },
    limits: { ...base.limits, ...layer.limits },
  };
}

function withEnvironment(settings: Settings, env: NodeJS.ProcessEnv): Settings {
  const window = env['CADRE_CONTEXT_WINDOW']?.trim();
  if (window && !/^[1-9]\d*$/.test(window)) throw new ProblemError('badContextWindow', { value: window });
  return {
    ...settings,
    models: {
      ...settings.models,
      main: env['CADRE_MODEL']?.trim() || settings.models.main,
      vision: env['CADRE_VISION_MODEL']?.trim() || settings.models.vision,
    },
    browser: {
      executable: env['CADRE_BROWSER'] || settings.browser.executable,
      headless: env['CADRE_HEADLESS'] === '1' || settings.browser.headless,
    },
    limits: { ...settings.limits, contextTokens: window ? Number(window) : settings.limits.contextTokens },
  };
}

export async function readLayer(folder: string): Promise<SettingsPatch> {
  const file = settingsFile(folder);
  const text = await readDefinitionFile(file);
  if (text === undefined) return {};
  const { parseSettings } = await import('./settings-file.ts');
  return parseSettings(file, text);
}
