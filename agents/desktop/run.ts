import type { ToolResult } from '../../shared/results.ts';
import { authorizePage } from '../browser/guard.ts';
import { levelOf } from '../browser/input.ts';
import { asUntrusted, pageView } from '../browser/reply.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import type { ComputerInput } from './input.ts';
import { type Takeover, Takeovers } from './takeover.ts';

function describe({ action, x, y, text, key }: ComputerInput): string {
  return action === 'click' ? `click at ${x}, ${y}` : `${action} ${JSON.stringify(action === 'key' ? key : text)}`;
}

async function act(
  { action, x, y, text = '', key = '', direction = 'down' }: ComputerInput,
  takeover: Takeover,
): Promise<void> {
  const pixel = x === undefined || y === undefined ? undefined : { x, y };
  if (action === 'click' && pixel) await takeover.click(pixel);
  else if (action === 'scroll') await takeover.scroll(direction, pixel);
  else if (action === 'type') await takeover.type(text);
  else if (action === 'key') await takeover.press(key);
}

async function actAndLook(input: ComputerInput, takeover: Takeover, context: ToolContext): Promise<ToolResult> {
  const { session } = takeover;
  await authorizePage(session, context, levelOf(input), describe(input));
  context.signal.throwIfAborted();
  await session.during(input, () => act(input, takeover));
  const page = await authorizePage(session, context);
  const { png, width, height } = await takeover.screenshot();
  // Errors stay in the journal, for the agent that owns the page.
  const notes = session.journal.notes.take();
  return {
    text: [`The page, ${width}x${height}.`, ...(notes.length > 0 ? [asUntrusted(notes)] : [])].join('\n'),
    images: [context.saveImage({ mediaType: 'image/png', bytes: png })],
    view: pageView(page.url(), await page.title(), []),
  };
}

export function runComputer(input: ComputerInput, context: ToolContext): Promise<ToolResult> {
  const takeover = context.resources.run.get(Takeovers).get(context.parentId ?? '');
  if (!takeover) {
    throw new ToolError(
      'There is no page to control: `computer` works only after three failed `browser` actions have handed one over.',
      'Use the `browser` tool, or report that the page needs the browser agent.',
      'refused',
    );
  }
  return untilAborted(actAndLook(input, takeover, context), context.signal);
}
