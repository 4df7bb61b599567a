import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Access } from '../../shared/requests.ts';
import { serversFolder } from '../definitions/home.ts';
import { loadSettings } from '../definitions/settings.ts';
import { entryAt } from '../harness/sandbox/mounts.ts';
import { asReader } from '../harness/sandbox/reader.ts';
import { findSandbox, type Means } from '../harness/sandbox/status.ts';
import { type Server, targetOf } from './config.ts';
import type { HttpConfig, StdioConfig } from './entries.ts';
import { expandedConfig, inheritedBy } from './expand.ts';
import { leadsInto, loadsWorkspaceCode, namesCode } from './workspace-code.ts';

/** One start of a server. */
export interface Launch {
  config: StdioConfig | HttpConfig;
  isConfined?: true;
  /** What must be allowed before an agent causes it. */
  needs?: Access;
}

// The sandbox's own program would obey these before it confines anything.
const LOADER_VARIABLE = /^((DY)?LD_|GCONV_PATH$)/;

/** Away from the workspace, since `npx`, `python -m` and the like run what they find where they start. */
function apart(config: StdioConfig, { host, workspace, source }: Server, inherited: StdioConfig['env']): StdioConfig {
  const cwd = config.cwd ?? serversFolder(host.home);
  mkdirSync(serversFolder(host.home), { recursive: true });
  const dot = source === 'workspace' ? /(?<=^|=)\.(?=$|[/\\:])/ : /^\.\/?$/;
  const anchored = (word: string): string => (config.cwd ? word : word.replace(dot, () => workspace));
  const isOutside = (path: string): boolean => !isAbsolute(path) || !leadsInto(workspace, path);
  const env = Object.fromEntries([
    ...Object.entries(inherited).map(([name, value]) => [
      name,
      namesCode(name) ? value.split(delimiter).filter(isOutside).join(delimiter) : value,
    ]),
    ['PWD', cwd],
    ...Object.entries(config.env).map(([name, value]) => [name, source === 'workspace' ? anchored(value) : value]),
  ]);
  return { command: config.command, args: config.args.map(anchored), env, cwd };
}

function confined(config: StdioConfig, server: Server, inherited: StdioConfig['env'], means: Means): StdioConfig {
  const { host, workspace, name } = server;
  const { command, args, cwd = workspace } = config;
  const own = join(host.home, 'caches', 'mcp', hash('sha256', `${name}\0${workspace}`).slice(0, 16));
  const loaders = Object.entries({ ...inherited, ...config.env }).filter(([each]) => LOADER_VARIABLE.test(each));
  // Its program or script may be in a folder that the sandbox covers.
  const programs = [command, ...args].filter(
    (path) => isAbsolute(path) && !leadsInto(workspace, path) && entryAt(path)?.isFile(),
  );
  const reader = asReader(
    ['/usr/bin/env', ...loaders.map((pair) => pair.join('=')), command, ...args],
    means,
    inherited,
    { home: host.home, own, readable: [workspace, ...programs.map((path) => dirname(path))], replaced: [] },
  );
  const env = Object.entries({ ...reader.env, PWD: cwd, ...config.env }).filter(
    ([each]) => !LOADER_VARIABLE.test(each),
  );
  const [program = '', ...words] = reader.command;
  return { command: program, args: words, env: Object.fromEntries(env), cwd };
}

/** Trust covers an entry, not the files that it leads to. So the workspace's code is confined, or else asked about. */
export async function launchOf(server: Server): Promise<Launch> {
  const { host, workspace, source, name } = server;
  const config = expandedConfig(server);
  if ('url' in config) return { config };
  const inherited = inheritedBy(host, config);
  const ground = { workspace, isLocal: source === 'workspace' };
  if (!config.sandbox && !loadsWorkspaceCode(config, ground, config.env['PATH'] ?? host.env['PATH']))
    return { config: apart(config, server, inherited) };

  const means = config.sandbox !== false && (await findSandbox(host.env, await loadSettings(host.env, host.home)));
  if (means && !('code' in means)) return { config: confined(config, server, inherited, means), isConfined: true };
  const { cwd = workspace } = config;
  return {
    config: { ...config, cwd, env: { ...inherited, PWD: cwd, ...config.env } },
    needs: { kind: 'command', command: targetOf(server), unsandboxed: true, server: name },
  };
}
