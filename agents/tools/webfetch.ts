import { z } from 'zod';
import { defineTool } from '../harness/tool.ts';
import { accessToFetch, addressToFetch } from '../web/address.ts';

export const webfetchTool = defineTool({
  name: 'webfetch',
  input: z.object({ url: z.string(), page: z.int().min(1).optional() }),
  repeatable: true,
  // A later page comes from what was fetched for the first.
  access: ({ url, page = 1 }, caller) => (page > 1 ? [] : [accessToFetch(addressToFetch(url, caller))]),
  async run({ url, page = 1 }, context) {
    const { fetchPage } = await import('../web/fetch.ts');
    return fetchPage(addressToFetch(url, context), page, context);
  },
});
