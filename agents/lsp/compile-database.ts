import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const NAME = 'compile_commands.json';
const PLACES = ['', 'build', 'build/*', 'builddir', 'out', 'out/*', 'out/build/*', 'cmake-build-*'];
const MOST_INCLUDE_FOLDERS = 50;

/** With no database clangd indexes nothing, and finds references only in the files that are open. */
function guessed(root: string, sources: string[]): string {
  const flagsFile = join(root, 'compile_flags.txt');
  const headerFolders = new Set(sources.filter((path) => /\.h\w*$/.test(path)).map((path) => dirname(path)));
  const flags = existsSync(flagsFile)
    ? readFileSync(flagsFile, 'utf8').split(/\r?\n/).filter(Boolean)
    : ['.', 'include', ...headerFolders].slice(0, MOST_INCLUDE_FOLDERS).map((folder) => `-I${folder}`);
  const entries = sources
    .filter((path) => /\.c\w*$/.test(path))
    .map((path) => ({
      directory: root,
      file: join(root, path),
      arguments: [path.endsWith('.c') ? 'cc' : 'c++', ...flags, '-c', join(root, path)],
    }));
  return JSON.stringify(entries);
}

/** Puts the project's database in `folder`, because clangd writes its index beside it. `sources` are relative. */
export function placeCompileDatabase(root: string, sources: string[], folder: string): void {
  const [own] = PLACES.flatMap((place) => globSync(join(place, NAME), { cwd: root }));
  mkdirSync(folder, { recursive: true });
  // The server can write here, and may have left a link.
  rmSync(join(folder, NAME), { force: true });
  writeFileSync(join(folder, NAME), own ? readFileSync(join(root, own)) : guessed(root, sources), { flag: 'wx' });
}

export const isCompileDatabase = (path: string): boolean => path.endsWith(NAME) || path.endsWith('compile_flags.txt');
