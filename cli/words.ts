import en from '../resources/locales/en/cli.json' with { type: 'json' };
import enUndo from '../resources/locales/en/cli-undo.json' with { type: 'json' };
import zh from '../resources/locales/zh-CN/cli.json' with { type: 'json' };
import zhUndo from '../resources/locales/zh-CN/cli-undo.json' with { type: 'json' };
import enContext from '../resources/locales/en/context.json' with { type: 'json' };
import zhContext from '../resources/locales/zh-CN/context.json' with { type: 'json' };
import enModels from '../resources/locales/en/models.json' with { type: 'json' };
import zhModels from '../resources/locales/zh-CN/models.json' with { type: 'json' };
import enRuns from '../resources/locales/en/cli-runs.json' with { type: 'json' };
import zhRuns from '../resources/locales/zh-CN/cli-runs.json' with { type: 'json' };
import enTeams from '../resources/locales/en/team-runs.json' with { type: 'json' };
import zhTeams from '../resources/locales/zh-CN/team-runs.json' with { type: 'json' };
import enProfiles from '../resources/locales/en/profiles.json' with { type: 'json' };
import zhProfiles from '../resources/locales/zh-CN/profiles.json' with { type: 'json' };
import enTasks from '../resources/locales/en/tasks.json' with { type: 'json' };
import zhTasks from '../resources/locales/zh-CN/tasks.json' with { type: 'json' };
import type { Engine } from '../shared/engine-api.ts';
import { chooseLanguage, systemLocale } from '../shared/language.ts';
import type { SayOfModels } from '../shared/model-words.ts';
import { type Say, sayWith } from '../shared/page-words.ts';
import type { Problem } from '../shared/problems.ts';
import type { SayOfProfiles } from '../shared/profiles/words.ts';
import type { Language } from '../shared/settings.ts';
import type { SayOfTasks } from '../shared/tasks/words.ts';

export interface Words {
  say(
    key: keyof (typeof en & typeof enUndo & typeof enRuns & typeof enTeams),
    params?: Record<string, string | number>,
  ): string;
  problem(problem: Problem): string;
  ofContext(key: string, params?: Record<string, string>): string;
  ofModels: SayOfModels;
  ofPages: Say;
  ofProfiles: SayOfProfiles;
  ofTasks: SayOfTasks;
  language: Language;
}

/** The CLI's texts in the user's language. A run that prints only JSON never loads them. */
export async function loadWords(engine: Engine): Promise<Words> {
  const { createTranslator, describeProblem } = await import('../shared/translate.ts');
  const settings = await engine.readSettings().catch(() => undefined);
  const language = chooseLanguage(settings?.language ?? 'system', systemLocale(process.env));
  const translator = createTranslator(language, {
    en: {
      ...en,
      ...enUndo,
      ...enRuns,
      ...enTeams,
      context: enContext,
      models: enModels,
      profiles: enProfiles,
      tasks: enTasks,
    },
    'zh-CN': {
      ...zh,
      ...zhUndo,
      ...zhRuns,
      ...zhTeams,
      context: zhContext,
      models: zhModels,
      profiles: zhProfiles,
      tasks: zhTasks,
    },
  });
  return {
    say: (key, params) => translator.t(key, { replace: params }),
    problem: (problem) => describeProblem(translator, problem),
    ofContext: (key, params) => translator.t(`context.${key}`, { replace: params }),
    ofModels: (key, params) => translator.t(`models.${key}`, { replace: params }),
    ofPages: sayWith(translator),
    ofProfiles: (key, params) =>
      translator.t(`profiles.${key}`, { replace: params, count: Number(params?.['count'] ?? 0) }),
    ofTasks: (key, params) => translator.t(`tasks.${key}`, { replace: params }),
    language,
  };
}

/** Control characters made visible, so that text from a model or a file cannot redraw the terminal or hide a part of itself. */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

export function complain(sentence: string): void {
  process.stderr.write(`cadre: ${inert(sentence)}\n`);
}
