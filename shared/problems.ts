import type sentences from '../resources/locales/en/problems.json';

import type browser from '../resources/locales/en/problems-browser.json';
import type editor from '../resources/locales/en/problems-editor.json';
import type guides from '../resources/locales/en/problems-guides.json';
import type outside from '../resources/locales/en/problems-outside.json';
import type profiles from '../resources/locales/en/problems-profiles.json';
import type tasks from '../resources/locales/en/problems-tasks.json';
import type teams from '../resources/locales/en/problems-teams.json';
import type sandbox from '../resources/locales/en/problems-sandbox.json';
import type undo from '../resources/locales/en/problems-undo.json';

export type ProblemCode = keyof (typeof sentences &
  typeof browser &
  typeof editor &
  typeof guides &
  typeof outside &
  typeof profiles &
  typeof sandbox &
  typeof tasks &
  typeof teams &
  typeof undo);

/** Something that the user can put right. Its sentence, with the remedy, is in each locale's `problems.json`. */
export interface Problem {
  code: ProblemCode;
  params?: Record<string, string | number>;
}

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(code: ProblemCode, params?: Problem['params']) {
    super(code);
    this.problem = { code, params };
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function problemOf(error: unknown): Problem {
  return error instanceof ProblemError ? error.problem : { code: 'unexpected', params: { detail: messageOf(error) } };
}
