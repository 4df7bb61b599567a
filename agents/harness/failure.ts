import { messageOf, type Problem, ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { ToolError } from './tool.ts';

export const STOPPED = new ToolError('The user stopped this call.', 'Do not repeat it unless asked to.', 'stopped');

/** Every failure reaches the model in this one shape. */
export function failureOf({ message, advice, kind }: ToolError): ToolResult {
  return { text: `Error: ${message}\nNext: ${advice}`, failure: kind };
}

export async function toFailure(error: unknown): Promise<ToolResult> {
  if (error instanceof ToolError) return failureOf(error);
  if (!(error instanceof ProblemError))
    return failureOf(new ToolError(messageOf(error), 'Check the arguments, or try another way.'));
  const cause = new ToolError(await inEnglish(error.problem), 'Pass this on to the user; trying again will not help.');
  return { ...failureOf(cause), problem: error.problem };
}

/** A problem's sentence, for a model. */
export async function inEnglish(problem: Problem): Promise<string> {
  const { createTranslator, describeProblem } = await import('../../shared/translate.ts');
  return describeProblem(createTranslator('en'), problem);
}
