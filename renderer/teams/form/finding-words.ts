import type { i18n } from 'i18next';
import type { Finding } from '../../../shared/findings.ts';
import { describeProblem } from '../../../shared/translate.ts';

/** A finding's sentence for where it stands on its own step, which it need not name. */
export function atItsStep(translator: i18n, { problem }: Finding): string {
  const sentence = describeProblem(translator, problem);
  const where = String(problem.params?.where ?? '');
  const rest = sentence.startsWith(where) && /^[:：] ?(.)(.*)/s.exec(sentence.slice(where.length));
  return rest ? `${rest[1]?.toUpperCase()}${rest[2]}` : sentence;
}
