import { posix, resolve } from 'node:path';
import { z } from 'zod';
import { globMatcher } from '../files/globs.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { ripgrep } from '../files/ripgrep.ts';
import { ruleForPath } from '../harness/ordered-rules.ts';
import { defineTool, ToolError } from '../harness/tool.ts';
import { matchesResult } from './matches.ts';

const MOST_LINES = 100;
const LONGEST_LINE = 300;
// Cut well past what is shown, so that a key in the part that is shown is whole when it is looked for.
const SEARCH = ['--line-number', '--with-filename', '--max-columns=1000', '--max-columns-preview'];

const fileOf = (line: string): string => line.slice(0, line.search(/:\d+:/));
const shorten = (line: string): string =>
  line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()} […]` : line;

/** ripgrep's own globs override the ignore files, but its file types do not. A type goes by the file's name alone. */
function narrowing(glob: string | undefined): { args: string[]; keeps?: (file: string) => boolean } {
  if (!glob) return { args: [] };
  if (glob.startsWith('!')) return { args: [`--glob=${glob}`] };
  const name = /\{[^}]*\/|:/.test(glob) ? '*' : posix.basename(glob);
  return { args: [`--type-add=chosen:${name}`, '--type=chosen'], keeps: globMatcher(glob) };
}

export const grepTool = defineTool({
  name: 'grep',
  repeatable: true,
  input: z.object({ pattern: z.string().min(1), path: z.string().optional(), glob: z.string().optional() }),
  access: ({ path = '.' }, { cwd }) => [{ kind: 'read', path: realPath(cwd, path) }],
  async run({ pattern, path = '.', glob }, { cwd, signal, secrets, definition, workspace }) {
    const { args, keeps } = narrowing(glob);
    const place = shortPath(cwd, realPath(cwd, path));
    const options = { cwd, path: place, maxCharacters: 2_000_000, signal };
    const { lines, cut, error } = await ripgrep([...SEARCH, `--regexp=${pattern}`, ...args], options);
    if (error) throw new ToolError(error, 'Check the path, and escape any of ( ) [ ] { } that you mean literally.');
    // A file that the agent's rules guard apart from the place that was searched is not given away line by line.
    const approved = ruleForPath(definition, 'read', workspace, resolve(cwd, place));
    const isOpen = (file: string): boolean =>
      [undefined, approved].includes(ruleForPath(definition, 'read', workspace, resolve(cwd, file)));
    // ripgrep's threads finish in any order. The sort is stable, so each file's lines stay in theirs.
    const sorted = lines
      .map((line) => ({ line, file: fileOf(line) }))
      .filter(({ file }) => !keeps || keeps(file) || keeps(posix.relative(place, file)))
      .filter(({ file }) => !definition.rules || isOpen(file))
      .sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))
      .map(({ line }) => shorten(secrets.redact(line)));
    return matchesResult(sorted, MOST_LINES, 'Narrow the pattern, path or glob.', cut);
  },
});
