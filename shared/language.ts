import type { Language, Settings } from './settings.ts';

export const systemLocale = (env: Record<string, string | undefined>): string =>
  env['LC_ALL'] || env['LANG'] || Intl.DateTimeFormat().resolvedOptions().locale;

/** The language to speak, given the setting and a system locale such as `zh_CN.UTF-8` or `en-GB`. */
export function chooseLanguage(setting: Settings['language'], systemLocale: string): Language {
  if (setting !== 'system') return setting;
  return systemLocale.toLowerCase().startsWith('zh') ? 'zh-CN' : 'en';
}
