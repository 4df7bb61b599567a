import { messageOf, type Problem, ProblemError } from '../../shared/problems.ts';

export function checkpointProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { code: 'checkpointFailed', params: { detail: messageOf(error) } };
}

/** Whatever git or the disk says reaches the user as a problem with a remedy. */
export async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, params } = checkpointProblem(error);
    throw new ProblemError(code, params);
  }
}
