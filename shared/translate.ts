import { createInstance, type i18n, type ResourceKey } from 'i18next';
import en from '../resources/locales/en/problems.json' with { type: 'json' };
import zh from '../resources/locales/zh-CN/problems.json' with { type: 'json' };
import enBrowser from '../resources/locales/en/problems-browser.json' with { type: 'json' };
import enSandbox from '../resources/locales/en/problems-sandbox.json' with { type: 'json' };
import enUndo from '../resources/locales/en/problems-undo.json' with { type: 'json' };
import zhBrowser from '../resources/locales/zh-CN/problems-browser.json' with { type: 'json' };
import zhSandbox from '../resources/locales/zh-CN/problems-sandbox.json' with { type: 'json' };
import zhUndo from '../resources/locales/zh-CN/problems-undo.json' with { type: 'json' };
import enEditor from '../resources/locales/en/problems-editor.json' with { type: 'json' };
import enGuides from '../resources/locales/en/problems-guides.json' with { type: 'json' };
import zhGuides from '../resources/locales/zh-CN/problems-guides.json' with { type: 'json' };
import enTeams from '../resources/locales/en/problems-teams.json' with { type: 'json' };
import zhEditor from '../resources/locales/zh-CN/problems-editor.json' with { type: 'json' };
import zhTeams from '../resources/locales/zh-CN/problems-teams.json' with { type: 'json' };
import enTasks from '../resources/locales/en/problems-tasks.json' with { type: 'json' };
import zhTasks from '../resources/locales/zh-CN/problems-tasks.json' with { type: 'json' };
import enProfiles from '../resources/locales/en/problems-profiles.json' with { type: 'json' };
import zhProfiles from '../resources/locales/zh-CN/problems-profiles.json' with { type: 'json' };
import enOutside from '../resources/locales/en/problems-outside.json' with { type: 'json' };
import zhOutside from '../resources/locales/zh-CN/problems-outside.json' with { type: 'json' };
import enPages from '../resources/locales/en/pages.json' with { type: 'json' };
import zhPages from '../resources/locales/zh-CN/pages.json' with { type: 'json' };
import type { Problem } from './problems.ts';
import type { Language } from './settings.ts';

/** An i18next instance with `texts` as its default namespace, and the problems and the words for pages beside them. */
export function createTranslator(language: Language, texts?: Record<Language, ResourceKey>): i18n {
  const instance = createInstance();
  void instance.init({
    lng: language,
    fallbackLng: 'en',
    initAsync: false,
    resources: {
      en: {
        translation: texts?.en ?? {},
        pages: enPages,
        problems: {
          ...en,
          ...enBrowser,
          ...enSandbox,
          ...enUndo,
          ...enEditor,
          ...enGuides,
          ...enOutside,
          ...enTeams,
          ...enTasks,
          ...enProfiles,
        },
      },
      'zh-CN': {
        translation: texts?.['zh-CN'] ?? {},
        pages: zhPages,
        problems: {
          ...zh,
          ...zhBrowser,
          ...zhSandbox,
          ...zhUndo,
          ...zhEditor,
          ...zhGuides,
          ...zhOutside,
          ...zhTeams,
          ...zhTasks,
          ...zhProfiles,
        },
      },
    },
    // React and the terminal take what is translated as text, and an exported proof escapes it itself.
    interpolation: { escapeValue: false },
  });
  return instance;
}

export function describeProblem(translator: i18n, { code, params }: Problem): string {
  return translator.t(code, { ns: 'problems', replace: params });
}
