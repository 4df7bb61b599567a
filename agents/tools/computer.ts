import { BLANK_HOST } from '../browser/address.ts';
import { LivePages } from '../browser/live-pages.ts';
import { computerInput, levelOf } from '../desktop/input.ts';
import { defineTool } from '../harness/tool.ts';

export const computerTool = defineTool({
  name: 'computer',
  input: computerInput,
  // As with `browser`, a page's own host, or the user's desktop, is authorized when the call runs.
  access: (input) => [{ kind: 'page', host: BLANK_HOST, level: levelOf(input) }],
  async run(input, context) {
    const { runComputer } = await import('../desktop/run.ts');
    const pages = context.resources.run.get(LivePages);
    const page = pages.find(context.agentId) ?? pages.find(context.parentId);
    if (!page) return runComputer(input, context);
    const instead = input.action === 'screenshot' ? undefined : () => runComputer({ action: 'screenshot' }, context);
    return page.attend(context, { run: () => runComputer(input, context), instead });
  },
});
