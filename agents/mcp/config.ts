import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Trust } from '../../shared/engine-api.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { readDefinitionFile } from '../definitions/definition-file.ts';
import { MCP_FILE } from '../definitions/home.ts';
import type { Workspace } from '../definitions/settings.ts';
import type { Secrets } from '../harness/secrets.ts';
import type { Entry } from './entries.ts';

/** What servers are started with. Unlike a command's, this `env` still has the keys. */
export interface Host {
  env: NodeJS.ProcessEnv;
  home: string;
  secrets: Secrets;
}

export interface Server extends Entry {
  file: string;
  source: 'home' | 'workspace';
  workspace: string;
  host: Host;
}

export interface Servers {
  /** In force at this moment, for trust can be taken back during a turn. The workspace's replace the home's. */
  current(): Server[];
  ofWorkspace: Server[];
  waiting: Trust['waiting'];
  problems: Problem[];
}

const consentFor = ({ file, name, written }: Server): Trust['waiting'][number] => ({
  file,
  field: `mcpServers.${name}`,
  value: written,
});

/** Trust holds for an entry as it was shown, since a pull or a command in the sandbox can bring in another. */
export const digestOf = ({ field, value }: Trust['waiting'][number]): string =>
  hash('sha256', JSON.stringify([field, value]));

/** Its command or address as written. */
export function targetOf({ config }: Server): string {
  if (!config) return '';
  if ('url' in config) return config.url;
  return [config.command, ...config.args].map((word) => (/\s|^$/.test(word) ? JSON.stringify(word) : word)).join(' ');
}

export const canStart = ({ config, isOff }: Entry): boolean => config !== undefined && !isOff;

/** It runs nothing, and a broken file only loses its own servers. */
export async function loadServers(host: Host, workspace: Workspace): Promise<Servers> {
  const problems: Problem[] = [];
  async function read(folder: string, source: Server['source']): Promise<Server[]> {
    const file = join(folder, MCP_FILE);
    try {
      const text = await readDefinitionFile(file);
      if (text === undefined) return [];
      const { readEntries } = await import('./entries.ts');
      return readEntries(file, text).map((entry) => ({ ...entry, file, source, host, workspace: workspace.path }));
    } catch (error) {
      problems.push(problemOf(error));
      return [];
    }
  }
  const ofHome = await read(host.home, 'home');
  const ofWorkspace = workspace.path === host.home ? [] : await read(workspace.path, 'workspace');
  return {
    ofWorkspace,
    problems,
    waiting: ofWorkspace.filter(canStart).map(consentFor),
    current() {
      const own = ofWorkspace.filter(
        (server) =>
          workspace.isTrusted() && (!canStart(server) || workspace.trustsServer?.(digestOf(consentFor(server)))),
      );
      return [...ofHome.filter(({ name }) => !own.some((server) => server.name === name)), ...own];
    },
  };
}
