import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { globMatcher } from '../files/globs.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { listFiles } from '../files/ripgrep.ts';
import { requireFolder } from '../files/workspace-file.ts';
import { defineTool } from '../harness/tool.ts';
import { matchesResult } from './matches.ts';

const MOST_FILES = 200;

const input = z.object({ pattern: z.string().min(1), path: z.string().optional() });

/** The folders that a pattern begins with are searched themselves, even if they are ignored or lie elsewhere. */
function split({ pattern, path = '.' }: z.infer<typeof input>, cwd: string): { folder: string; glob: string } {
  const [, start = '', rest = ''] = /^([^*?[{!|]*\/)?(.*)$/s.exec(pattern) ?? [];
  return { folder: realPath(realPath(cwd, path), start), glob: start ? `./${rest || '**'}` : rest };
}

export const globTool = defineTool({
  name: 'glob',
  repeatable: true,
  input,
  access: (request, { cwd }) => [{ kind: 'read', path: split(request, cwd).folder }],
  async run(request, { cwd, signal }) {
    const { folder, glob } = split(request, cwd);
    requireFolder(realPath(cwd, request.path ?? '.'));
    const exists = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    const { lines, cut } = exists ? await listFiles(folder, signal) : { lines: [], cut: false };
    // Matched here, since a glob given to ripgrep would override the ignore files.
    const found = lines.filter(globMatcher(glob)).sort();
    const paths = folder === cwd ? found : found.map((file) => shortPath(cwd, join(folder, file)));
    return matchesResult(paths, MOST_FILES, 'Narrow the pattern or the path.', cut);
  },
});
