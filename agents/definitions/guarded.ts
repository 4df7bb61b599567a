import { sep } from 'node:path';
import { isInside, realPath } from '../files/real-path.ts';
import { MCP_FILE } from './home.ts';
import { agentPlaces, type Homes, importsIn } from './places.ts';

const IMPORT_PATHS = [...importsIn('.').map(({ path }) => path), MCP_FILE];

const furtherSources = new Map<string, string[]>();

/** Notes the links that a workspace's agents were last read through, and the files that a configuration named. */
export function noteSources(workspace: string, paths: string[]): void {
  furtherSources.set(workspace, [...new Set(paths)]);
}

/** Where other tools' agents and their rules are in a workspace, or would be read from if they appeared. */
export const importPathsIn = (workspace: string): string[] => IMPORT_PATHS.map((path) => workspace + sep + path);

/** Some file systems ignore case. */
export const isImportPath = (workspace: string, path: string): boolean =>
  importPathsIn(workspace).some((own) => isInside(own.toLowerCase(), path.toLowerCase()));

export const furtherSourcesOf = (workspace: string): string[] => furtherSources.get(workspace) ?? [];

/** The real paths of all that agents are read from. It decides rights, so it changes only with the user's approval. */
export function definitionPaths(homes: Homes, workspace: string): string[] {
  const servers = [homes.home, workspace].map((folder) => folder + sep + MCP_FILE);
  return [...agentPlaces(homes, workspace).map(({ path }) => path), ...servers, ...furtherSourcesOf(workspace)].flatMap(
    (path) => {
      try {
        return [realPath(workspace, path)];
      } catch {
        // A file is in the way, so nothing can be there.
        return [];
      }
    },
  );
}

const writtenAt = new Map<string, number>();

/** For each file that a tool writes, so that an approved change is not blamed on a command that runs beside it. */
export function noteWritten(file: string): void {
  if (IMPORT_PATHS.some((path) => file.includes(sep + path))) writtenAt.set(file, performance.now());
}

export const wasWrittenSince = (path: string, since: number): boolean =>
  [...writtenAt].some(([file, at]) => at >= since && isInside(path, file));
