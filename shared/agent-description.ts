import en from '../resources/locales/en/builtin-agents.json' with { type: 'json' };
import zh from '../resources/locales/zh-CN/builtin-agents.json' with { type: 'json' };
import type { AgentDefinition } from './agent.ts';
import type { Language } from './settings.ts';

/** For people to read. A built-in description is translated for as long as nobody has reworded it. */
export function descriptionOf(
  { name, description }: Pick<AgentDefinition, 'name' | 'description'>,
  language: Language,
): string {
  const key = name as keyof typeof en;
  return language === 'zh-CN' && en[key] === description ? zh[key] : description;
}
