import { existsSync } from 'node:fs';
import { z } from 'zod';
import { diffView } from '../files/diff-view.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { withLineEnds } from '../files/replace.ts';
import { readText, writeText } from '../files/workspace-file.ts';
import { defineTool } from '../harness/tool.ts';

export const writeTool = defineTool({
  name: 'write',
  input: z.object({ path: z.string(), content: z.string() }),
  access: ({ path }, { cwd }) => [{ kind: 'write', path: realPath(cwd, path) }],
  async run({ path, content }, { cwd, workspace }) {
    const file = realPath(cwd, path);
    const previous = existsSync(file) ? await readText(file) : undefined;
    const text = withLineEnds(content, previous?.text ?? '');
    writeText(file, text, previous);
    const view = diffView(shortPath(workspace, file), previous?.text, text);
    return { text: `${previous ? 'Overwrote' : 'Created'} ${view.path}.`, view };
  },
});
