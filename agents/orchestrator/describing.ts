import { problemOf } from '../../shared/problems.ts';
import { cutMiddle } from '../loop/compaction.ts';
import { modelFor } from '../models/roles.ts';
import { prompt } from '../prompts.ts';
import { isBudgetProblem } from './budget.ts';
import type { Stage } from './stage.ts';
import type { Voice } from './voice.ts';

const MOST_CONTEXT = 2000;

/** Has the `vision` agent put into words, once each, the images in the history of an agent whose model takes none. */
export async function describeImages(
  { plan, journal }: Stage,
  voice: Voice,
  agentId: string,
  tried: Set<string>,
  signal: AbortSignal,
): Promise<void> {
  const { messages, descriptions } = journal.historyOf(agentId);
  const vision = plan.agents.find(({ name }) => name === 'vision');
  if (!vision) return;
  const role = vision.model ?? 'vision';
  const wanting = messages.flatMap((message) =>
    message.role === 'assistant' ? [] : (message.images ?? []).map((image) => ({ image, text: message.text })),
  );
  for (const { image, text } of wanting) {
    if (descriptions.has(image.id) || tried.has(image.id)) continue;
    tried.add(image.id);
    const asked = prompt('prompts/describe-image', { text: cutMiddle(text, MOST_CONTEXT) });
    try {
      if (!(await plan.models.takesImages(modelFor(plan.settings, role), signal))) return;
      const question = { role: 'user' as const, text: asked, images: [image] };
      await voice.consult({ system: vision.instructions, messages: [question] }, role, image.id);
    } catch (error) {
      const problem = problemOf(error);
      if (signal.aborted || isBudgetProblem(problem)) throw error;
      // The agent is told that it missed an image, and may not need it.
      journal.record({ type: 'model.retrying', agentId, attempt: 1, waitMs: 0, problem });
    }
  }
}
