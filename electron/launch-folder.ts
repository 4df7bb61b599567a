import { resolve } from 'node:path';

/** The FOLDER of `electron . FOLDER` or, when packaged, of `cadre-app FOLDER`. Switches may stand anywhere. */
export function launchFolderOf(argv: string[], cwd: string, isPackaged: boolean): string | undefined {
  const words = argv.slice(1).filter((word) => !word.startsWith('-'));
  const folder = words[isPackaged ? 0 : 1];
  return folder ? resolve(cwd, folder) : undefined;
}
