import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isInside } from '../files/real-path.ts';
import { userHome } from '../harness/sandbox/credentials.ts';
import { asReader, cachesIn } from '../harness/sandbox/reader.ts';
import { cachesOf } from '../harness/sandbox/sandbox.ts';
import { findSandbox } from '../harness/sandbox/status.ts';
import type { ServerKind } from './catalog.ts';
import { placeCompileDatabase } from './compile-database.ts';
import type { Surroundings } from './servers.ts';
import { bundledTypeScript, type Program } from './survey.ts';

const JDTLS_OPTIONS = [
  // Or it writes Eclipse's files into the project, and where it cannot, checks only syntax.
  '--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false',
  // Its own Maven cannot read a newer one's notes of where each file came from, and would fetch them all again.
  '--jvm-arg=-Daether.enhancedLocalRepository.trackingFilename=_none',
];

export interface Site extends Surroundings {
  kind: ServerKind;
  root: string;
  program: Program;
}

/**
 * A server can run a project's code, through build scripts, plug-ins or its own program, and agents can edit those.
 * So with no sandbox only Cadre's own starts by itself, and any other needs what a command needs.
 */
export async function termsFor(
  { env, settings, project }: Surroundings,
  kind: ServerKind,
  program: Program,
): Promise<{ program: Program; waits?: 'needsTrust' | 'needsApproval' }> {
  if (program.isBundled || !('code' in (await findSandbox(env, settings)))) return { program };
  const bundled = kind.name === 'typescript' && !kind.isChosen && bundledTypeScript();
  return bundled ? { program: bundled } : { program, waits: project.isTrusted() ? 'needsApproval' : 'needsTrust' };
}

export const ownFolderOf = ({ home, root, kind }: Site): string =>
  join(home, 'caches', 'lsp', hash('sha256', `${kind.name}\0${root}`).slice(0, 16));

/** What the sandbox's commands have fetched. */
const fetchedBy = ({ home, project }: Site): string => join(cachesOf(home, project.path), 'tools');

const goModuleCaches = (site: Site): string[] => [
  site.env['GOMODCACHE'] || join(site.env['GOPATH'] || join(userHome(site.env), 'go'), 'pkg/mod'),
  join(fetchedBy(site), 'go/pkg/mod'),
];

/** gopls unpacks its own copy of a dependency, where no agent may read. */
export function originalOf(site: Site, path: string): string {
  const copies = join(cachesIn(ownFolderOf(site)), 'go-modules');
  if (!isInside(copies, path)) return path;
  return (
    goModuleCaches(site)
      .map((cache) => join(cache, relative(copies, path)))
      .find(existsSync) ?? path
  );
}

/** What would otherwise be written into the project or the user's home goes to `caches`. Nothing is downloaded. */
function redirections(site: Site, caches: string): NodeJS.ProcessEnv {
  return {
    XDG_CACHE_HOME: caches,
    CARGO_TARGET_DIR: join(caches, 'target'),
    CARGO_NET_OFFLINE: 'true',
    GOCACHE: join(caches, 'go-build'),
    GOMODCACHE: join(caches, 'go-modules'),
    GOFLAGS: `${site.env['GOFLAGS'] ?? ''} -modcacherw`.trim(),
    GOPROXY: goModuleCaches(site)
      .map((cache) => pathToFileURL(join(cache, 'cache/download')).href)
      .join(),
    GOSUMDB: 'off',
  };
}

function argumentsFor({ kind, root }: Site, sources: string[], caches: string): string[] {
  if (kind.isChosen) return [];
  if (kind.name === 'jdtls')
    return [...JDTLS_OPTIONS, '-configuration', join(caches, 'configuration'), '-data', join(caches, 'data')];
  if (kind.name !== 'clangd') return [];
  placeCompileDatabase(root, sources, caches);
  return [`--compile-commands-dir=${caches}`];
}

/** jdtls imports no Maven module whose `target` it cannot write. */
function mavenTargets(root: string, sources: string[]): string[] {
  const modules = new Set([root, ...sources.map((path) => join(root, path.replace(/(^|\/)src\/.*/, '')))]);
  return [...modules].filter((folder) => existsSync(join(folder, 'pom.xml'))).map((folder) => join(folder, 'target'));
}

/** In the sandbox where there is one. `sources` are the project's files in the server's languages. */
export async function launchServer(site: Site, sources: string[]): Promise<ChildProcessWithoutNullStreams> {
  const { root, program, home, workspace, project, settings } = site;
  const own = ownFolderOf(site);
  const means = await findSandbox(site.env, settings);
  const plain = {
    command: [...program.command, ...argumentsFor(site, sources, cachesIn(own))],
    env: { ...site.env, ...redirections(site, cachesIn(own)) },
  };
  const programFolder = dirname(realpathSync(program.command[0] ?? ''));
  // It has to exist by now for the server to see what arrives later.
  mkdirSync(fetchedBy(site), { recursive: true, mode: 0o700 });
  const readable = [project.path, workspace, programFolder, fetchedBy(site)];
  const replaced = site.kind.name === 'jdtls' ? mavenTargets(root, sources) : [];
  const { command, env } =
    'code' in means ? plain : asReader(plain.command, means, plain.env, { home, own, readable, replaced });
  return spawn(command[0] ?? '', command.slice(1), { cwd: root, env, windowsHide: true });
}
