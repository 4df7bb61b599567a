import type { ProblemCode } from '../../shared/problems.ts';

/** After these the same request may succeed later, or elsewhere. */
export const PASSING: ProblemCode[] = [
  'unreachable',
  'rateLimited',
  'serverFailed',
  'modelStalled',
  'replyCut',
  'replyEmpty',
  'embeddedCrashed',
];
