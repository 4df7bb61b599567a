import { readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../../../files/real-path.ts';
import { credentialPaths, settingsWithCredentials } from '../credentials.ts';
import { entryAt, existing, type Mount, mountOver, outermostFirst, pins } from '../mounts.ts';
import { unixSocketPaths } from '../proc.ts';
import type { SandboxFolders } from '../sandbox.ts';

// NixOS keeps its programs and drivers here.
const SYSTEM_IN_RUN = ['/run/current-system', '/run/opengl-driver'];

// Root can write these with no capabilities, and through them have the kernel run a program outside.
const KERNEL_CONTROLS = ['/proc/sys', '/proc/sysrq-trigger', '/proc/irq', '/proc/bus', '/proc/fs', '/proc/acpi'];

/** Adds to an agent's mounts a private `/tmp`, and covers all that is out of reach. */
export function withMachineView(agent: Mount[], env: NodeJS.ProcessEnv, folders: SandboxFolders): Mount[] {
  const replaced = ['/tmp', '/var/tmp', '/run'].filter((path) => entryAt(path)?.isDirectory());
  const mounts: Mount[] = [
    ...replaced.map((path): Mount =>
      path === '/run' ? { kind: 'hide', path } : { kind: 'write', path, source: folders.temp },
    ),
    ...agent,
  ];
  if (process.getuid?.() === 0)
    mounts.push(...KERNEL_CONTROLS.filter(entryAt).map((path): Mount => ({ kind: 'read', path })));
  // Nothing can be mounted among the cell's own terminals, so they make way for an emulator's serial port.
  if (agent.some(({ path }) => path.startsWith('/dev/pts/'))) mounts.push({ kind: 'hide', path: '/dev/pts' });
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
  for (const [index, { path, cleaned }] of settingsWithCredentials(env).entries()) {
    if (isVisible(path)) standIn(path, `settings-${index}`, cleaned);
  }
  return mounts;
}

const OPTIONS = { read: '--ro-bind', protect: '--ro-bind', write: '--bind', device: '--dev-bind' };

/** Bubblewrap's options for a read-only machine with `mounts` on top. */
export function mountOptions(mounts: Mount[]): string[] {
  const ordered = outermostFirst([...mounts, ...pins(mounts)]);
  const optionsOf = ({ kind, path, source = path }: Mount): string[] =>
    kind === 'hide' ? ['--tmpfs', path] : [OPTIONS[kind], source, path];
  const base = ['--ro-bind', '/', '/'];
  const wholeMachine = ordered.filter(({ path }) => path === '/');
  return [
    ...base,
    ...wholeMachine.flatMap(optionsOf),
    ...'--dev /dev --proc /proc'.split(' '),
    ...ordered.slice(wholeMachine.length).flatMap(optionsOf),
    // Last, because the mount points within a hidden folder have to be made first.
    ...ordered.flatMap(({ kind, path }) => (kind === 'hide' ? ['--remount-ro', path] : [])),
  ];
}
