import type { CommandRules } from '../../../shared/settings.ts';
import type { Part, Script } from './parse.ts';
import { onlyLooks } from './read-only.ts';

export const bareRule = (rule: string): string => rule.trim().replace(/^bash\((.*)\)$/is, '$1');

/** `npm test`, `npm test *`, `npm test:*` and `Bash(npm test)` mean the same. In a word, `*` is any characters. */
function patternsOf(rule: string): RegExp[] {
  const words = bareRule(rule)
    .replace(/[:\s]\*$/, '')
    .split(/\s+/);
  return words.map(
    (word) =>
      new RegExp(
        `^${word
          .split('*')
          .map((piece) => RegExp.escape(piece))
          .join('.*')}$`,
        's',
      ),
  );
}

/** For letting a part through: it begins with exactly the rule's words. */
function beginsWith({ program, byPath, args }: Part, rule: string): boolean {
  const words = [{ text: program, literal: program !== '' && !byPath }, ...args];
  return patternsOf(rule).every((pattern, index) => words[index]?.literal && pattern.test(words[index].text));
}

/** For holding a part back: the rule's words come in order, so that `git -C web push` is a `git push` too. */
function holds({ program, args }: Part, rule: string): 'yes' | 'perhaps' | 'no' {
  const [name, ...wanted] = patternsOf(bareRule(rule).replace(/^\S*\//, ''));
  if (program === '') return 'perhaps';
  if (!name?.test(program)) return 'no';
  for (const { text } of args) if (wanted[0]?.test(text)) wanted.shift();
  if (wanted.length === 0) return 'yes';
  return args.every(({ literal }) => literal) ? 'no' : 'perhaps';
}

/** What the rules say of a whole command: one denied part refuses it, and an allowance must cover every part. */
export function applyRules(
  { parts, assignments, redirectsToFile }: Script,
  rules: CommandRules,
): { verdict: keyof CommandRules; rule?: string } | undefined {
  const denied = rules.deny.find((rule) => parts.some((part) => holds(part, rule) === 'yes'));
  if (denied) return { verdict: 'deny', rule: denied };
  const doubted = [...rules.deny, ...rules.ask].find((rule) => parts.some((part) => holds(part, rule) !== 'no'));
  if (doubted) return { verdict: 'ask', rule: doubted };

  const isAllowed = (part: Part): boolean => rules.allow.some((rule) => beginsWith(part, rule));
  // A variable or a redirect can turn an allowed program to any purpose.
  const isPlain = assignments.length === 0 && !redirectsToFile;
  const covered =
    parts.some(isAllowed) && parts.every((part) => isAllowed(part) || onlyLooks(part) || (part.wraps && !part.byPath));
  return isPlain && covered ? { verdict: 'allow' } : undefined;
}
