// Whether a server's entry leads to code in the workspace, which agents can change. In doubt, it does.
import { existsSync } from 'node:fs';
import { basename, extname, isAbsolute, join, resolve } from 'node:path';
import { findOnPath } from '../browser/executable.ts';
import { isInside } from '../files/real-path.ts';
import { entryAt, existing } from '../harness/sandbox/mounts.ts';
import type { StdioConfig } from './entries.ts';

/** Each is followed by the name of a package, and then by that package's arguments. */
const FETCHER = /^(npx|pnpx|bunx|uvx|(pnpm|yarn) dlx|npm exec|pipx run|uv tool run|cmd \/c)( |$)/;
const TAKES_VALUE = /^-(?!(y|q|-|-yes|-quiet)$)[^=]+$/;
/** These run what they are pointed at, or what they find where they start. */
const LAUNCHER =
  /^(node|tsx|ts-node|vite-node|nodemon|bun|deno|npm|pnpm|yarn|python[\d.]*|py|uv|poetry|pipenv|pdm|hatch|ruby|bundle|php|perl|java|mvn|gradle|dotnet|go|cargo|mix|swift|dart|make|just|mise|env|(ba|z|da)?sh|pwsh|powershell)$/;
const CODE_VARIABLE =
  /^(PATH|HOME|ENV|BASH_ENV|CLASSPATH|VIRTUAL_ENV|GCONV_PATH|(NODE_|PYTHON|RUBY|PERL|JAVA_|GEM_|BUNDLE_|UV_|npm_config_|LD_|DYLD_)\w+)$/i;
const DATA_FILE = /\.(db|sqlite3?|duckdb|csv|jsonl|log|md)$/i;

export const namesCode = (variable: string): boolean => CODE_VARIABLE.test(variable);

export const leadsInto = (workspace: string, path: string): boolean =>
  isInside(workspace, path) || isInside(workspace, existing(path) ?? path);

/** With `isLocal`, a relative path is the workspace's. */
interface Ground {
  workspace: string;
  isLocal: boolean;
}

/** The workspace's paths in a word, which may be a line of shell, a list of folders or `--option=path`. */
function pathsIn(word: string, { workspace, isLocal }: Ground): string[] {
  // The workspace's own path may hold any of the separators.
  const parts = word.replaceAll(workspace, '\0').split(/[\s=:;,'"]+/);
  return parts.flatMap((part) => {
    const named = part.replace(/^[^\0]*\0/, () => workspace);
    const path = resolve(workspace, named);
    const isPath = isAbsolute(named) || (isLocal && (/^\.([/\\]|$)/.test(named) || entryAt(path)?.isFile()));
    return isPath && leadsInto(workspace, path) ? [path] : [];
  });
}

/** What a program from elsewhere may be given to work on. */
const isData = (path: string, { workspace }: Ground): boolean =>
  path === workspace || DATA_FILE.test(path) || (!extname(path) && entryAt(path)?.isDirectory() === true);

function launchesCode(words: string[], ground: Ground): boolean {
  const { workspace, isLocal } = ground;
  const [command = '', ...args] = words;
  const paths = (some: string[]): string[] => some.flatMap((word) => pathsIn(word, ground));
  const holds = (some: string[]): boolean => isLocal && some.some((path) => existsSync(join(workspace, path)));
  const name = basename(command).replace(/\.(exe|cmd)$|(?<=.)@.*/i, '');

  const fetcher = FETCHER.exec([name, ...args].join(' '))?.[1];
  if (fetcher) {
    const rest = words.slice(fetcher.split(' ').length);
    const at = rest.findIndex((word, index) => !word.startsWith('-') && !TAKES_VALUE.test(rest[index - 1] ?? ''));
    if (at < 0) return isLocal || paths(rest).length > 0;
    const wanted = rest[at] ?? '';
    // Started elsewhere, it would fetch a stranger's package of the same name.
    const isInstalled = holds([`node_modules/${wanted}`, `node_modules/.bin/${wanted}`]);
    return isInstalled || paths(rest.slice(0, at + 1)).length > 0 || launchesCode(rest.slice(at), ground);
  }
  if (!LAUNCHER.test(name)) return paths(args).some((path) => !isData(path, ground));
  if (name.startsWith('py') && args[0] === '-m') {
    const [module = ''] = args[1]?.split('.') ?? [];
    return holds([module, `${module}.py`, `src/${module}`]) || launchesCode(args.slice(1), ground);
  }
  const script = args.findIndex((word) => isAbsolute(word) && !leadsInto(workspace, word));
  if (script < 0) return isLocal || paths(args).length > 0;
  return paths(args.slice(0, script)).length > 0 || launchesCode(args.slice(script), ground);
}

/** `env` is the entry's own, and `searchPath` where its command is looked for. */
export function loadsWorkspaceCode(
  { command, args, env, cwd }: StdioConfig,
  ground: Ground,
  searchPath?: string,
): boolean {
  const { workspace, isLocal } = ground;
  const program = /[/\\]/.test(command)
    ? (isLocal || isAbsolute(command)) && resolve(workspace, cwd ?? '.', command)
    : findOnPath(command, { PATH: searchPath });
  return (
    [cwd, program].some((path) => path && leadsInto(workspace, path)) ||
    launchesCode([command, ...args], { workspace, isLocal: isLocal && cwd === undefined }) ||
    Object.entries(env).some(([variable, value]) =>
      pathsIn(value, ground).some((path) => namesCode(variable) || !isData(path, ground)),
    )
  );
}
