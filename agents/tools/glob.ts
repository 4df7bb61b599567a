import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { realPath, shortPath } from '../files/real-path.ts';
import { listFiles } from '../files/ripgrep.ts';
import { requireFolder } from '../files/workspace-file.ts';
import { defineTool } from '../harness/tool.ts';
import { matchesResult } from './matches.ts';

const MOST_FILES = 200;

const input = z.object({ pattern: z.string().min(1), path: z.string().optional() });

/** A pattern that starts elsewhere, such as `/srv/app/*.ts` or `../lib/**`, names its own folder. */
function split({ pattern, path = '.' }: z.infer<typeof input>, cwd: string): { folder: string; glob: string } {
  const folder = realPath(cwd, path);
  if (!isAbsolute(pattern) && !pattern.startsWith('../'))
    return { folder, glob: pattern.includes('/') ? pattern : `**/${pattern}` };
  const { base, glob } = picomatch.scan(pattern);
  return { folder: realPath(folder, base), glob: glob || '**' };
}

export const globTool = defineTool({
  name: 'glob',
  repeatable: true,
  input,
  access: (request, { cwd }) => [{ kind: 'read', path: split(request, cwd).folder }],
  async run(request, { cwd, signal }) {
    const { folder, glob } = split(request, cwd);
    const { lines, cut } = await listFiles(requireFolder(folder), signal);
    // Matched here, since a glob given to ripgrep would override the ignore files.
    const matches = picomatch(glob, { dot: true });
    const found = lines.filter((file) => matches(file)).sort();
    const paths = folder === cwd ? found : found.map((file) => shortPath(cwd, join(folder, file)));
    return matchesResult(paths, MOST_FILES, 'Narrow the pattern or the path.', cut);
  },
});
