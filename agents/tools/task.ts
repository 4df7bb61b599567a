import { z } from 'zod';
import type { EndStatus } from '../../shared/events.ts';
import type { FailureKind } from '../../shared/results.ts';
import { inEnglish } from '../harness/failure.ts';
import { defineTool } from '../harness/tool.ts';

// A report that runs on would bring the child's context into the parent's after all.
const LONGEST_REPORT = 12_000;
const MOST_FILES = 40;

const ENDINGS: Record<EndStatus, { words: string; failure?: FailureKind }> = {
  done: { words: 'finished' },
  limit: { words: 'reached its step limit before finishing; pass its id to task to let it go on' },
  failed: { words: 'failed', failure: 'failed' },
  stopped: { words: 'was stopped by the user; do not start its work again unless asked to', failure: 'stopped' },
  interrupted: { words: 'was interrupted', failure: 'unknown' },
};

export const taskTool = defineTool({
  name: 'task',
  input: z.object({ agent: z.string().optional(), prompt: z.string().min(1), id: z.string().optional() }),
  access: () => [{ kind: 'delegate' }],
  async run({ agent, prompt, id }, context) {
    const { agentId, status, text, problem, changedFiles } = await context.delegate({
      agent,
      prompt,
      continueId: id || undefined,
    });
    const { words, failure } = ENDINGS[status];
    const more = changedFiles.length > MOST_FILES ? ` and ${changedFiles.length - MOST_FILES} more` : '';
    const lines = [
      `[Subagent ${agentId} ${words}.]`,
      status === 'failed' && problem && (await inEnglish(problem)),
      text.length > LONGEST_REPORT
        ? `${text.slice(0, LONGEST_REPORT)}\n[Cut here. Pass its id to task to ask about the rest.]`
        : text,
      changedFiles.length > 0 && `[It wrote or edited: ${changedFiles.slice(0, MOST_FILES).join(', ')}${more}]`,
    ];
    return { text: lines.filter(Boolean).join('\n'), failure, problem: failure && problem };
  },
});
