import { app, nativeTheme } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import type { PreferencesPatch } from '../shared/ipc.ts';
import type { Preferences } from '../shared/window-api.ts';
import { chooseLanguage } from '../shared/language.ts';
import { type Problem, problemOf } from '../shared/problems.ts';
import { type SettingsPatch, settingsSchema } from '../shared/settings.ts';
import { translator } from './texts.ts';

/** Reads the preferences and puts the theme and language into effect. A broken file is reported, not thrown. */
export async function loadPreferences(engine: Engine, workspace?: string): Promise<Preferences> {
  let problem: Problem | undefined;
  const settings = await engine
    .readSettings(workspace)
    .catch((error: unknown) => {
      problem = problemOf(error);
      return engine.readSettings();
    })
    .catch(() => settingsSchema.parse({}));
  const { language, theme, autonomy, singleAgent } = settings;
  const spoken = chooseLanguage(language, app.getPreferredSystemLanguages()[0] ?? app.getLocale());
  nativeTheme.themeSource = theme;
  if (translator.language !== spoken) await translator.changeLanguage(spoken);
  return { language, theme, autonomy, singleAgent, spoken, problem };
}

export function savePreferences(engine: Engine, { shortcut, ...looks }: PreferencesPatch): Promise<void> {
  const patch: SettingsPatch = looks;
  if (shortcut !== undefined) patch.tray = { shortcut };
  return engine.updateSettings(patch);
}
