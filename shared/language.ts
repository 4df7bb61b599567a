import type { Language, Settings } from './settings.ts';

/** The language to speak, given the setting and a system locale such as `zh_CN.UTF-8` or `en-GB`. */
export function chooseLanguage(setting: Settings['language'], systemLocale: string): Language {
  if (setting !== 'system') return setting;
  return systemLocale.toLowerCase().startsWith('zh') ? 'zh-CN' : 'en';
}
