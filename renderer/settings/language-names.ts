import type { Language } from '../../shared/settings.ts';

/** Each in its own words, so that it can be found from the other. */
export const LANGUAGE_NAMES: Record<Language, string> = { en: 'English', 'zh-CN': '简体中文' };
