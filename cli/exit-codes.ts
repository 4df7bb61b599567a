import type { EndStatus } from '../shared/events.ts';
import type { Problem, ProblemCode } from '../shared/problems.ts';

export const WRONG_USAGE = 2;

export const EXIT_CODES: Record<EndStatus, number> = { done: 0, failed: 1, limit: 3, stopped: 130, interrupted: 130 };

const NOT_THE_USERS_DOING: ProblemCode[] = ['unexpected', 'storeUnusable', 'storeNewer', 'runBusy'];

/** For a problem that kept the work from starting. */
export const exitCodeBeforeStart = ({ code }: Problem): number =>
  NOT_THE_USERS_DOING.includes(code) ? EXIT_CODES.failed : WRONG_USAGE;
