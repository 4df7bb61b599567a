import { readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../../files/real-path.ts';
import { credentialPaths, settingsWithCredentials, withoutCredentials } from './credentials.ts';
import { entryAt, existing, type Mount, mountOver } from './mounts.ts';
import { unixSocketPaths } from './proc.ts';

// NixOS keeps its programs and drivers here.
const SYSTEM_IN_RUN = ['/run/current-system', '/run/opengl-driver'];

export interface SandboxFolders {
  home: string;
  /** Holds the sockets and stand-in files. No command can write it. */
  own: string;
  temp: string;
  caches: string;
}

/** Adds to an agent's mounts what is the same for all: a private `/tmp`, the caches, and all that is out of reach. */
export function withMachineView(agent: Mount[], env: NodeJS.ProcessEnv, folders: SandboxFolders): Mount[] {
  const replaced = ['/tmp', '/var/tmp', '/run'].filter((path) => entryAt(path)?.isDirectory());
  const mounts: Mount[] = [
    ...replaced.map((path): Mount =>
      path === '/run' ? { kind: 'hide', path } : { kind: 'write', path, source: folders.temp },
    ),
    ...agent,
    { kind: 'hide', path: folders.home },
    { kind: 'write', path: folders.caches },
  ];
  const isVisible = (path: string): boolean => {
    const over = mountOver(mounts, path);
    return !over || (over.kind !== 'hide' && !over.source);
  };

  // Version managers keep programs in the folders that were just replaced.
  const programs = (env['PATH'] ?? '').split(delimiter).filter((path) => isAbsolute(path));
  const prefixes = programs.map((path) => (basename(path) === 'bin' ? dirname(path) : path));
  for (const path of [...SYSTEM_IN_RUN, env['HOME'] ?? '/', ...prefixes, ...programs]) {
    const isLost = !replaced.includes(path) && replaced.some((folder) => isInside(folder, path)) && !isVisible(path);
    if (isLost && !isInside(folders.home, path) && existing(path)) mounts.push({ kind: 'read', path });
  }

  const standIn = (path: string, name: string, text: string): void => {
    const source = join(folders.own, name);
    if (!entryAt(source) || readFileSync(source, 'utf8') !== text) writeFileSync(source, text);
    mounts.push({ kind: 'protect', path, source });
  };
  // A read-only mount does not stop a connection to a socket.
  const sockets = unixSocketPaths().filter((path) => !path.startsWith('/proc/') && entryAt(path)?.isSocket());
  for (const path of [...credentialPaths(env), ...sockets].map(existing)) {
    if (!path || path.startsWith('/dev/') || !isVisible(path)) continue;
    if (entryAt(path)?.isDirectory()) mounts.push({ kind: 'hide', path });
    else standIn(path, 'empty', '');
  }
  for (const [index, path] of settingsWithCredentials(env).map(existing).entries()) {
    if (!path || !entryAt(path)?.isFile() || !isVisible(path)) continue;
    standIn(path, `settings-${index}`, withoutCredentials(readFileSync(path, 'utf8')));
  }
  return mounts;
}
