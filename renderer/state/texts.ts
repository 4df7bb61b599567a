import type { i18n } from 'i18next';
import { useTranslation } from 'react-i18next';
import enAgents from '../../resources/locales/en/agents.json';
import enContext from '../../resources/locales/en/context.json';
import enModels from '../../resources/locales/en/models.json';
import enRuns from '../../resources/locales/en/runs.json';
import enProfiles from '../../resources/locales/en/profiles.json';
import enTasks from '../../resources/locales/en/tasks.json';
import enTeams from '../../resources/locales/en/teams.json';
import enWindow from '../../resources/locales/en/window.json';
import zhAgents from '../../resources/locales/zh-CN/agents.json';
import zhContext from '../../resources/locales/zh-CN/context.json';
import zhModels from '../../resources/locales/zh-CN/models.json';
import zhRuns from '../../resources/locales/zh-CN/runs.json';
import zhProfiles from '../../resources/locales/zh-CN/profiles.json';
import zhTasks from '../../resources/locales/zh-CN/tasks.json';
import zhTeams from '../../resources/locales/zh-CN/teams.json';
import zhWindow from '../../resources/locales/zh-CN/window.json';
import type { SayOfModels } from '../../shared/model-words.ts';
import { type Say, sayWith } from '../../shared/page-words.ts';
import type { ProblemCode } from '../../shared/problems.ts';
import type { SayOfProfiles } from '../../shared/profiles/words.ts';
import type { SayOfTasks } from '../../shared/tasks/words.ts';
import { createTranslator } from '../../shared/translate.ts';

const en = {
  ...enWindow,
  agents: enAgents,
  context: enContext,
  models: enModels,
  runs: enRuns,
  profiles: enProfiles,
  tasks: enTasks,
  teams: enTeams,
};
const zh = {
  ...zhWindow,
  agents: zhAgents,
  context: zhContext,
  models: zhModels,
  runs: zhRuns,
  profiles: zhProfiles,
  tasks: zhTasks,
  teams: zhTeams,
};

declare module 'i18next' {
  interface CustomTypeOptions {
    resources: { translation: typeof en; problems: Record<ProblemCode, string> };
  }
}

export const translator: i18n = createTranslator('en', { en, 'zh-CN': zh satisfies typeof en });

/** The words for pages and checks, which the CLI shares. */
export const useSay = (): Say => sayWith(useTranslation().i18n);

export function useModelWords(): SayOfModels {
  const { t } = useTranslation();
  return (key, params) => t(`models.${key}`, { replace: params });
}

export function useProfileWords(): SayOfProfiles {
  const { t } = useTranslation();
  return (key, params) => t(`profiles.${key}`, { replace: params, count: Number(params?.['count'] ?? 0) });
}

/** The words for tasks, which the tray and the CLI share. */
export function useTaskWords(): SayOfTasks {
  const { t } = useTranslation();
  return (key, params) => t(`tasks.${key}`, { replace: params });
}
