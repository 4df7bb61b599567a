import { z } from 'zod';
import { realPath, shortPath } from '../files/real-path.ts';
import { ripgrep } from '../files/ripgrep.ts';
import { defineTool, ToolError } from '../harness/tool.ts';
import { matchesResult } from './matches.ts';

const MOST_LINES = 100;
const SEARCH = ['--line-number', '--with-filename', '--max-columns=240', '--max-columns-preview'];

const fileOf = (line: string): string => line.slice(0, line.search(/:\d+:/));

export const grepTool = defineTool({
  name: 'grep',
  repeatable: true,
  input: z.object({ pattern: z.string().min(1), path: z.string().optional(), glob: z.string().optional() }),
  access: ({ path = '.' }, { cwd }) => [{ kind: 'read', path: realPath(cwd, path) }],
  async run({ pattern, path = '.', glob }, { cwd, signal }) {
    const args = [...SEARCH, `--regexp=${pattern}`, ...(glob ? [`--glob=${glob}`] : [])];
    const place = shortPath(cwd, realPath(cwd, path));
    const { lines, cut, error } = await ripgrep(args, { cwd, path: place, maxCharacters: 1_000_000, signal });
    if (error) throw new ToolError(error, 'Check the path, and escape any of ( ) [ ] { } that you mean literally.');
    // ripgrep's threads finish in any order. The sort is stable, so each file's lines stay in theirs.
    const sorted = lines
      .map((line) => ({ line, file: fileOf(line) }))
      .sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file));
    return matchesResult(
      sorted.map(({ line }) => line),
      MOST_LINES,
      'Narrow the pattern, path or glob.',
      cut,
    );
  },
});
