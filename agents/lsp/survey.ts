// Which languages a folder holds, where their projects begin, and which programs serve them.
import { type Dirent, existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { LspSettings } from '../../shared/language-servers.ts';
import { findOnPath } from '../browser/executable.ts';
import { isInside } from '../files/real-path.ts';
import { userHome } from '../harness/sandbox/credentials.ts';
import { unpacked } from '../paths.ts';
import { languageIdOf, type ServerKind, serverKinds } from './catalog.ts';

// It runs before a chat's first request.
const MOST_FOLDERS = 24;
const NOT_SOURCE = /^(\.|(node_modules|vendor|venv|dist|build|out|target|__pycache__)$)/;
const OWN_PROGRAMS = ['node_modules/.bin', '.venv/bin', 'venv/bin', '.venv/Scripts'];

export interface Presence {
  kind: ServerKind;
  /** A project file or, with none, a source file. */
  file: string;
  isProject: boolean;
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The languages in the highest folders of a workspace. */
export function survey(workspace: string, settings: LspSettings): Presence[] {
  const kinds = serverKinds(settings);
  const found = new Map<ServerKind, Presence>();
  const folders = kinds.length > 0 ? [workspace] : [];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      const { name } = entry;
      if (entry.isDirectory()) {
        // Enough is left for some depth.
        const room = folder === workspace ? MOST_FOLDERS / 2 : MOST_FOLDERS;
        if (!NOT_SOURCE.test(name) && (folders.length < room || name === 'src')) folders.push(join(folder, name));
        continue;
      }
      for (const kind of kinds) {
        const isProject = kind.projectFiles.includes(name);
        if (isProject ? !found.get(kind)?.isProject : !found.has(kind) && languageIdOf(kind, name))
          found.set(kind, { kind, file: join(folder, name), isProject });
      }
    }
  }
  return [...found.values()];
}

function foldersAbove(path: string, workspace: string): string[] {
  const folder = dirname(path);
  return isInside(workspace, folder) && folder !== path ? [...foldersAbove(folder, workspace), folder] : [];
}

/** The outermost project around a file, since a server finds the inner ones itself and references cross them. */
export function rootOf(
  { projectFiles, rootFiles = [] }: ServerKind,
  path: string,
  workspace: string,
): { root: string; isProject: boolean } {
  const folders = foldersAbove(path, workspace);
  const holds = (names: string[]) => (folder: string) => names.some((name) => existsSync(join(folder, name)));
  return {
    root: folders.find(holds([...projectFiles, ...rootFiles])) ?? workspace,
    isProject: folders.some(holds(projectFiles)),
  };
}

export interface Program {
  command: string[];
  /** It came with Cadre, and runs nothing of the project's. */
  isBundled?: true;
}

/** The native compiler that belongs to the `typescript` package which `from` would load. Versions before 7 have none. */
function nativeTypeScript(from: string): string | undefined {
  try {
    const manifest = createRequire(from).resolve('typescript/package.json');
    if (Number.parseInt(JSON.parse(readFileSync(manifest, 'utf8')).version) < 7) return undefined;
    const native = createRequire(manifest).resolve(
      `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
    );
    return join(unpacked(dirname(native)), 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
  } catch {
    return undefined;
  }
}

export function bundledTypeScript(): Program | undefined {
  const bundled = nativeTypeScript(import.meta.filename);
  return bundled ? { command: [bundled, '--lsp', '--stdio'], isBundled: true } : undefined;
}

/** rustup puts itself on the path under the server's name, whether or not that is installed. */
function isEmptyProxy(program: string, env: NodeJS.ProcessEnv): boolean {
  const rustup = statSync(program.replace(/rust-analyzer(?=(\.exe)?$)/, 'rustup'), { throwIfNoEntry: false });
  const cwd = env['RUSTUP_HOME'] || join(userHome(env), '.rustup');
  return rustup?.ino === statSync(program).ino && globSync('toolchains/*/bin/rust-analyzer*', { cwd }).length === 0;
}

/** The project's own version comes first. */
export function findProgram(kind: ServerKind, root: string, env: NodeJS.ProcessEnv): Program | undefined {
  const places = [
    ...OWN_PROGRAMS.map((folder) => join(root, folder)),
    env['PATH'] ?? env['Path'] ?? '',
    join(userHome(env), 'go/bin'),
  ];
  const [found] = kind.commands.flatMap(([program = '', ...args]): Program[] => {
    const path = isAbsolute(program)
      ? existsSync(program) && program
      : findOnPath(program, { PATH: places.join(delimiter) });
    return path ? [{ command: [path, ...args] }] : [];
  });
  if (kind.isChosen) return found;
  if (kind.name === 'rust-analyzer' && found && isEmptyProxy(found.command[0] ?? '', env)) return undefined;
  if (kind.name !== 'typescript') return found;

  const hasOwn = existsSync(join(root, 'node_modules/typescript'));
  const own = hasOwn && nativeTypeScript(join(root, 'package.json'));
  if (own) return { command: [own, '--lsp', '--stdio'] };
  if (hasOwn && found) return found;
  return bundledTypeScript() ?? found;
}
