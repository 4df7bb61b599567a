import type { Access } from '../../shared/requests.ts';
import { accessToSee, addressToOpen, BLANK_HOST } from '../browser/address.ts';
import { browserInput, levelOf } from '../browser/input.ts';
import { checkFile } from '../checks/place.ts';
import { realPath } from '../files/real-path.ts';
import { defineTool } from '../harness/tool.ts';

export const browserTool = defineTool({
  name: 'browser',
  input: browserInput,
  // An earlier call or the page itself may still navigate, so the page's own host is authorized when the call runs.
  access(input, caller) {
    const { action, url, path = '' } = input;
    if (action === 'open') return accessToSee(addressToOpen(url ?? '', caller), caller);
    const page: Access = { kind: 'page', host: BLANK_HOST, level: levelOf(input) };
    if (action === 'save')
      return [
        page,
        { kind: 'write', path: realPath(caller.cwd, checkFile(caller.workspace, input.text ?? '')), check: true },
      ];
    if (action === 'evaluate') return [{ ...page, script: true }];
    return action === 'upload' ? [page, { kind: 'read', path: realPath(caller.cwd, path) }] : [page];
  },
  async run(input, context) {
    const { runBrowser } = await import('../browser/run.ts');
    return runBrowser(input, context);
  },
});
