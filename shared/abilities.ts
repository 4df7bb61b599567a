import en from '../resources/locales/en/abilities.json' with { type: 'json' };
import zh from '../resources/locales/zh-CN/abilities.json' with { type: 'json' };
import type { Language } from './settings.ts';

/** From the most rights to the fewest. */
export const VERDICTS = ['allow', 'ask', 'propose', 'deny'] as const;

/** One thing that an agent might do, and what Cadre would answer. */
export interface Ability {
  what: keyof typeof en.what;
  /** The paths, command, hosts or names that it is about. */
  detail?: string;
  verdict: (typeof VERDICTS)[number];
}

export interface AbilityGroup {
  verdict: Ability['verdict'];
  heading: string;
  lines: string[];
}

/** In plain words, under a heading for each verdict that occurs. */
export function abilitiesInWords(abilities: Ability[], language: Language): AbilityGroup[] {
  const words: typeof en = language === 'zh-CN' ? zh : en;
  return VERDICTS.map((verdict) => ({
    verdict,
    heading: words.verdict[verdict],
    lines: abilities
      .filter((ability) => ability.verdict === verdict)
      .map(({ what, detail = '' }) => words.what[what].replace('{{detail}}', () => detail)),
  })).filter(({ lines }) => lines.length > 0);
}
