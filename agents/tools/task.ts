import { z } from 'zod';
import type { EndStatus } from '../../shared/events.ts';
import type { FailureKind, ToolResult } from '../../shared/results.ts';
import { inEnglish } from '../harness/failure.ts';
import { defineTool, type Report, ToolError } from '../harness/tool.ts';
import { cutMiddle } from '../loop/compaction.ts';
import { readReport } from '../loop/report.ts';

// A report that runs on would bring the child's context into the parent's after all.
const LONGEST_REPORT = 12_000;
const MOST_FILES = 40;

const ENDINGS: Record<EndStatus, { words: string; failure?: FailureKind }> = {
  done: { words: 'finished' },
  limit: { words: 'reached a limit before finishing; pass its id to task to let it go on' },
  failed: { words: 'failed', failure: 'failed' },
  stopped: { words: 'was stopped by the user; do not start its work again unless asked to', failure: 'stopped' },
  interrupted: { words: 'was interrupted', failure: 'unknown' },
};

export const taskTool = defineTool({
  name: 'task',
  repeatable: true,
  input: z.object({ agent: z.string().optional(), prompt: z.string().min(1), id: z.string().optional() }),
  access: () => [{ kind: 'delegate' }],
  run: async ({ agent, prompt, id }, context) =>
    resultOf(await context.delegate({ agent, prompt, continueId: id || undefined })),
});

export async function resultOf(report: Report): Promise<ToolResult> {
  if (report.isWhole)
    return { text: report.text, failure: report.status === 'limit' ? 'failed' : ENDINGS[report.status].failure };
  const { agentId, status, text, problem, changedFiles, conflicts, facts } = report;
  if (report.empty) {
    throw new ToolError(
      `${agentId} came back with no report, and changed nothing.`,
      'Try once more, with a smaller and more definite job.',
    );
  }
  const { words, failure } = ENDINGS[status];
  const more = changedFiles.length > MOST_FILES ? ` and ${changedFiles.length - MOST_FILES} more` : '';
  const lines = [
    `[Subagent ${agentId} ${words}.]`,
    problem && problem.code !== 'stepLimit' && (await inEnglish(problem)),
    cutMiddle(text, LONGEST_REPORT),
    changedFiles.length > 0 && `[It changed: ${changedFiles.slice(0, MOST_FILES).join(', ')}${more}]`,
    conflicts.length > 0 &&
      '[Its copy could not be merged whole. Resolve these, keeping what both sides meant, or delegate that:]',
    ...conflicts.map(({ path, note }) => `- ${path}: ${note}`),
  ];
  const view = {
    kind: 'report' as const,
    facts,
    open: readReport(text).open,
    changedFiles,
    conflicts: conflicts.map(({ path }) => path),
  };
  return { text: lines.filter(Boolean).join('\n'), view, failure, problem: failure && problem };
}
