import { readdir } from 'node:fs/promises';
import { z } from 'zod';
import { realPath } from '../files/real-path.ts';
import { requireFolder } from '../files/workspace-file.ts';
import { defineTool } from '../harness/tool.ts';
import { matchesResult } from './matches.ts';

const MOST_ENTRIES = 500;

export const listTool = defineTool({
  name: 'list',
  repeatable: true,
  input: z.object({ path: z.string().optional() }),
  access: ({ path = '.' }, { cwd }) => [{ kind: 'read', path: realPath(cwd, path) }],
  async run({ path = '.' }, { cwd }) {
    const entries = await readdir(requireFolder(realPath(cwd, path)), { withFileTypes: true });
    const names = entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
    const result = matchesResult(names, MOST_ENTRIES, 'Use glob to narrow it.');
    return names.length > 0 ? result : { ...result, text: 'The folder is empty.' };
  },
});
