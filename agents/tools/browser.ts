import { accessToSee, addressToOpen, BLANK_HOST } from '../browser/address.ts';
import { browserInput, levelOf } from '../browser/input.ts';
import { defineTool } from '../harness/tool.ts';

export const browserTool = defineTool({
  name: 'browser',
  input: browserInput,
  // An earlier call or the page itself may still navigate, so the page's own host is authorized when the call runs.
  access: (input, caller) =>
    input.action === 'open'
      ? accessToSee(addressToOpen(input.url ?? '', caller), caller)
      : [{ kind: 'page', host: BLANK_HOST, level: levelOf(input) }],
  async run(input, context) {
    const { runBrowser } = await import('../browser/run.ts');
    return runBrowser(input, context);
  },
});
