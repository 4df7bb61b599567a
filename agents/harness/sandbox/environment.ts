import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isPrivateVariable, settingsIn, userHome, withoutCredentials } from './credentials.ts';
import { entryAt, existing } from './mounts.ts';
import type { SandboxFolders } from './sandbox.ts';

const LOOPBACK = 'localhost,.localhost,127.0.0.1,::1,0.0.0.0';

// Besides the usual two, those that outrank a proxy named in a package manager's own settings.
const PROXY_VARIABLES =
  'http_proxy https_proxy HTTP_PROXY HTTPS_PROXY npm_config_proxy npm_config_https_proxy YARN_HTTP_PROXY YARN_HTTPS_PROXY PIP_PROXY CARGO_HTTP_PROXY';

export const proxyVariables = (url: string): NodeJS.ProcessEnv =>
  Object.fromEntries(PROXY_VARIABLES.split(' ').map((name) => [name, url]));

const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
};

/** The user's settings for cargo, less their credentials. */
export function cargoSettings(env: NodeJS.ProcessEnv): string {
  const home = env['CARGO_HOME'] || join(userHome(env), '.cargo');
  const file = existing(join(home, 'config.toml')) ?? existing(join(home, 'config'));
  return file ? withoutCredentials(settingsIn(file) ?? '') : '';
}

/** Cargo keeps its settings beside its cache, so they have to follow it. A command may have left a link there. */
function cargoHome(env: NodeJS.ProcessEnv, folder: string): string {
  const file = join(folder, 'config.toml');
  const settings = cargoSettings(env);
  if (entryAt(file)?.isFile() && readFileSync(file, 'utf8') === settings) return folder;
  rmSync(file, { force: true, recursive: true });
  writeFileSync(file, settings, { flag: 'wx' });
  return folder;
}

/** The environment of a confined shell. It gives the proxy `shellName`, which tells whose connection is whose. */
export function confinedEnvironment(
  env: NodeJS.ProcessEnv,
  { caches, cargo, temp }: SandboxFolders,
  proxyPort: number,
  shellName: string,
): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => !isPrivateVariable(name) && !/_proxy$/i.test(name));
  const javaProxy = ['http', 'https'].map((s) => `-D${s}.proxyHost=127.0.0.1 -D${s}.proxyPort=${proxyPort}`).join(' ');
  // Maven splits its options at spaces, which the path of the caches may hold.
  const maven = '-Daether.connector.http.useSystemProperties=true -Dmaven.repo.local=${env.CADRE_MAVEN_CACHE}';
  const adding = (name: string, options: string): NodeJS.ProcessEnv => ({
    [name]: `${env[name] ?? ''} ${options}`.trim(),
  });
  return {
    PLAYWRIGHT_BROWSERS_PATH: existing(join(env['XDG_CACHE_HOME'] || join(userHome(env), '.cache'), 'ms-playwright')),
    ...Object.fromEntries(kept),
    ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(caches, folder)])),
    ...proxyVariables(`http://${shellName}:cadre@127.0.0.1:${proxyPort}`),
    no_proxy: LOOPBACK,
    NO_PROXY: LOOPBACK,
    NODE_USE_ENV_PROXY: '1',
    GIT_HTTP_PROXY_AUTHMETHOD: 'basic',
    CARGO_HOME: cargoHome(env, cargo),
    CADRE_MAVEN_CACHE: join(caches, 'maven'),
    ...adding('MAVEN_OPTS', `${javaProxy} ${maven}`),
    ...adding('GRADLE_OPTS', javaProxy),
    // Or the cache could not be deleted.
    ...adding('GOFLAGS', '-modcacherw'),
    // As root, tar would try to give files to users that the sandbox does not have.
    ...adding('TAR_OPTIONS', '--no-same-owner'),
    TMPDIR: temp,
  };
}
