import type { i18n } from 'i18next';
import en from '../resources/locales/en/window.json';
import zh from '../resources/locales/zh-CN/window.json';
import enTasks from '../resources/locales/en/tasks.json';
import zhTasks from '../resources/locales/zh-CN/tasks.json';
import type { SayOfTasks } from '../shared/tasks/words.ts';
import { createTranslator } from '../shared/translate.ts';

/** The main process's words. Its language follows the preferences. */
export const translator: i18n = createTranslator('en', {
  en: { ...en, tasks: enTasks },
  'zh-CN': { ...zh, tasks: zhTasks },
});

type Texts = typeof en;
type TextKey = { [Group in 'menu' | 'command' | 'native']: `${Group}.${keyof Texts[Group] & string}` }[
  | 'menu'
  | 'command'
  | 'native'];

export const text = (key: TextKey): string => translator.t(key);

export const say: SayOfTasks = (key, params) => translator.t(`tasks.${key}`, { replace: params });
