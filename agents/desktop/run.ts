import type { ToolResult } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { GuestHandover, type Handover, Handovers } from './handovers.ts';
import type { ComputerInput } from './input.ts';
import { WholeScreen } from './whole-screen.ts';

/** A guest and the built-in `desktop` agent get only a page that was handed over. Any other agent gets a whole screen. */
async function controlledBy({ isGuest, definition, parentId, resources }: ToolContext): Promise<Handover | undefined> {
  if (isGuest) {
    const handover = resources.job.get(GuestHandover);
    return (await handover.isOpen()) ? handover : undefined;
  }
  const takesOver = definition.source === 'builtin' && definition.name === 'desktop';
  return takesOver ? resources.run.get(Handovers).get(parentId ?? '') : resources.job.get(WholeScreen);
}

export async function runComputer(input: ComputerInput, context: ToolContext): Promise<ToolResult> {
  const controlled = await controlledBy(context);
  if (!controlled) {
    throw new ToolError(
      'There is no page to control: `computer` works only after three failed `browser` actions have handed one over.',
      'Use the `browser` tool, or report that the page needs the browser agent.',
      'refused',
    );
  }
  return untilAborted(controlled.run(input, context), context.signal);
}
