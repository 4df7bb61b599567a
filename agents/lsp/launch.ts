import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { userHome } from '../harness/sandbox/credentials.ts';
import { asReader, cachesIn } from '../harness/sandbox/reader.ts';
import { findSandbox } from '../harness/sandbox/status.ts';
import type { ServerKind } from './catalog.ts';
import { placeCompileDatabase } from './compile-database.ts';
import type { Surroundings } from './servers.ts';
import type { Program } from './survey.ts';

export interface Site extends Surroundings {
  kind: ServerKind;
  root: string;
  program: Program;
}

/** A server can run a project's code, through build scripts, plug-ins or its own program. */
export async function mayStart({ env, settings, project }: Surroundings, { isBundled }: Program): Promise<boolean> {
  return isBundled === true || !('code' in (await findSandbox(env, settings))) || project.isTrusted();
}

export const ownFolderOf = ({ home, root, kind }: Site): string =>
  join(home, 'caches', 'lsp', hash('sha256', `${kind.name}\0${root}`).slice(0, 16));

/** What would otherwise be written into the project or the user's home goes to `caches`. Nothing is downloaded. */
function redirections(env: NodeJS.ProcessEnv, caches: string): NodeJS.ProcessEnv {
  const modules = env['GOMODCACHE'] || join(env['GOPATH'] || join(userHome(env), 'go'), 'pkg/mod');
  return {
    XDG_CACHE_HOME: caches,
    CARGO_TARGET_DIR: join(caches, 'target'),
    CARGO_NET_OFFLINE: 'true',
    GOCACHE: join(caches, 'go-build'),
    GOMODCACHE: join(caches, 'go-modules'),
    GOFLAGS: `${env['GOFLAGS'] ?? ''} -modcacherw`.trim(),
    GOPROXY: pathToFileURL(join(modules, 'cache/download')).href,
    GOSUMDB: 'off',
  };
}

function argumentsFor({ kind, root }: Site, sources: string[], caches: string): string[] {
  if (kind.isChosen) return [];
  if (kind.name === 'jdtls') return ['-configuration', join(caches, 'configuration'), '-data', join(caches, 'data')];
  if (kind.name !== 'clangd') return [];
  placeCompileDatabase(root, sources, caches);
  return [`--compile-commands-dir=${caches}`];
}

/** In the sandbox where there is one. `sources` are the project's files in the server's languages. */
export async function launchServer(site: Site, sources: string[]): Promise<ChildProcessWithoutNullStreams> {
  const { root, program, home, workspace, project, settings } = site;
  const own = ownFolderOf(site);
  const means = await findSandbox(site.env, settings);
  const plain = {
    command: [...program.command, ...argumentsFor(site, sources, cachesIn(own))],
    env: { ...site.env, ...redirections(site.env, cachesIn(own)) },
  };
  const programFolder = dirname(realpathSync(program.command[0] ?? ''));
  const readable = [project.path, workspace, programFolder];
  const { command, env } = 'code' in means ? plain : asReader(plain.command, means, plain.env, { home, own, readable });
  return spawn(command[0] ?? '', command.slice(1), { cwd: root, env, windowsHide: true });
}
