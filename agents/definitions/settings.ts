import { join } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { AUTONOMY_LEVELS, type Settings, type SettingsPatch, settingsSchema } from '../../shared/settings.ts';
import { readDefinitionFile } from './definition-file.ts';
import { CADRE_FOLDER } from './home.ts';

export const settingsFile = (folder: string): string => join(folder, 'settings.jsonc');

// A cloned repository must not be able to redirect the key, name a program to run, or open a host.
const HOME_ONLY = ['endpoint', 'prices', 'allowedHosts', 'browser', 'sandbox', 'language', 'theme'] as const;

/** The defaults, then the home's file, then the workspace's, then the environment. */
export async function loadSettings(env: NodeJS.ProcessEnv, home: string, workspace?: string): Promise<Settings> {
  let settings = settingsSchema.parse(await readLayer(home));
  const own = workspace && join(workspace, CADRE_FOLDER);
  if (own && own !== home) {
    const layer = await readLayer(own);
    const key = HOME_ONLY.find((name) => name in layer) ?? (widensAutonomy(settings, layer) ? 'autonomy' : undefined);
    if (key)
      throw new ProblemError('settingNotForWorkspace', { file: settingsFile(own), key, home: settingsFile(home) });
    settings = {
      ...settings,
      autonomy: layer.autonomy ?? settings.autonomy,
      models: { ...settings.models, ...layer.models },
      limits: { ...settings.limits, ...layer.limits },
    };
  }
  return {
    ...settings,
    models: {
      main: env['CADRE_MODEL']?.trim() || settings.models.main,
      vision: env['CADRE_VISION_MODEL']?.trim() || settings.models.vision,
    },
    browser: {
      executable: env['CADRE_BROWSER'] || settings.browser.executable,
      headless: env['CADRE_HEADLESS'] === '1' || settings.browser.headless,
    },
  };
}

function widensAutonomy(settings: Settings, { autonomy }: SettingsPatch): boolean {
  return autonomy !== undefined && AUTONOMY_LEVELS.indexOf(autonomy) > AUTONOMY_LEVELS.indexOf(settings.autonomy);
}

async function readLayer(folder: string): Promise<SettingsPatch> {
  const file = settingsFile(folder);
  const text = await readDefinitionFile(file);
  if (text === undefined) return {};
  const { parseSettings } = await import('./settings-file.ts');
  return parseSettings(file, text);
}
