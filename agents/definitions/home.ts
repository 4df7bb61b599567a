import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { errorCode, realPath } from '../files/real-path.ts';

/** The folder in which a workspace keeps its settings and agents. */
export const CADRE_FOLDER = '.cadre';

/** Lists MCP servers, in a workspace or in Cadre's home. */
export const MCP_FILE = '.mcp.json';

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return realPath(process.cwd(), env['CADRE_HOME'] || join('~', CADRE_FOLDER));
}

export const loginsFolder = (home: string): string => join(home, 'logins');

/** Where the home's MCP servers start. */
export const serversFolder = (home: string): string => join(home, 'servers');

/** The real path of a folder that exists. */
export function workspaceFolder(folder: string): string {
  try {
    const path = realPath(process.cwd(), folder);
    if (statSync(path).isDirectory()) return path;
  } catch (error) {
    const path = resolve(folder);
    if (errorCode(error) === 'ENOENT') throw new ProblemError('folderMissing', { path });
    throw new ProblemError('fileUnreadable', { file: path, detail: errorCode(error) ?? '' });
  }
  throw new ProblemError('notAFolder', { path: resolve(folder) });
}
