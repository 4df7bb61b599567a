import type { Problem } from './problems.ts';

/** Something wrong in an agent, team or settings file. The editors show it at its field, and `cadre validate` prints it. */
export interface Finding {
  file: string;
  /** Both count from 1. */
  line: number;
  column: number;
  /** Where it is in the file's data, such as `['tools']` or `['steps', 2, 'needs']`. Empty for the file as a whole. */
  path: (string | number)[];
  /** With an error the definition cannot be used. */
  severity: 'error' | 'warning';
  problem: Problem;
}
