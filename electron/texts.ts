import type { i18n } from 'i18next';
import en from '../resources/locales/en/window.json';
import zh from '../resources/locales/zh-CN/window.json';
import { createTranslator } from '../shared/translate.ts';

/** The main process's words. Its language follows the preferences. */
export const translator: i18n = createTranslator('en', { en, 'zh-CN': zh });

type Texts = typeof en;
type TextKey = { [Group in 'menu' | 'command' | 'native']: `${Group}.${keyof Texts[Group] & string}` }[
  | 'menu'
  | 'command'
  | 'native'];

export const text = (key: TextKey): string => translator.t(key);
