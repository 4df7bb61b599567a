import en from '../../resources/locales/en/team-runs.json' with { type: 'json' };
import zh from '../../resources/locales/zh-CN/team-runs.json' with { type: 'json' };
import { chooseLanguage, systemLocale } from '../../shared/language.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';

export interface Words {
  say(key: keyof typeof en, params?: Record<string, string | number>): string;
  problem(problem: Problem): string;
}

/** For what a team says to the user with no model to say it: its questions, and its report. */
export async function teamWords({ language }: Pick<Settings, 'language'>, env: NodeJS.ProcessEnv): Promise<Words> {
  const { createTranslator, describeProblem } = await import('../../shared/translate.ts');
  const translator = createTranslator(chooseLanguage(language, systemLocale(env)), { en, 'zh-CN': zh });
  return {
    say: (key, params) => translator.t(key, { replace: params }),
    problem: (problem) => describeProblem(translator, problem),
  };
}
