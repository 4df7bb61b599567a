import type { i18n } from 'i18next';
import en from '../../resources/locales/en/window.json';
import zh from '../../resources/locales/zh-CN/window.json';
import type { ProblemCode } from '../../shared/problems.ts';
import { createTranslator } from '../../shared/translate.ts';

declare module 'i18next' {
  interface CustomTypeOptions {
    resources: { translation: typeof en; problems: Record<ProblemCode, string> };
  }
}

export const translator: i18n = createTranslator('en', { en, 'zh-CN': zh satisfies typeof en });
