import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { credentialPaths, isPrivateVariable, settingsWithCredentials } from './credentials.ts';
import { mountOptions, withMachineView } from './linux/machine-view.ts';
import { seatbeltProfile } from './macos/profile.ts';
import { entryAt, existing, type Mount } from './mounts.ts';
import type { Means } from './status.ts';

export interface ReaderPlaces {
  /** Cadre's home, which it does not see. */
  home: string;
  readable: string[];
  /** Folders that it insists on writing. On Linux it gets a private one in the place of each. */
  replaced: string[];
  /** Its own folder, which holds all that it can write. */
  own: string;
}

export const cachesIn = (own: string): string => join(own, 'caches');

/** The command line and environment that confine a resident program: it reads as a command does, and has no network. */
export function asReader(
  command: string[],
  means: Means,
  given: NodeJS.ProcessEnv,
  { home, readable, replaced, own }: ReaderPlaces,
): { command: string[]; env: NodeJS.ProcessEnv } {
  const [caches, temp] = [cachesIn(own), join(own, 'temp')];
  for (const folder of [caches, temp]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => !isPrivateVariable(name)));
  const mounts: Mount[] = [
    { kind: 'hide', path: home },
    ...readable.flatMap((path) => existing(path) ?? []).map((path): Mount => ({ kind: 'read', path })),
    { kind: 'write', path: caches },
  ];
  if ('sandboxExec' in means) {
    const secret = [...credentialPaths(given), ...settingsWithCredentials(given).map(({ path }) => path)];
    mounts.push(
      { kind: 'write', path: temp },
      ...secret.map((path): Mount => ({ kind: 'hide', path: existing(path) ?? path })),
    );
    const profile = `${seatbeltProfile(mounts, { sockets: temp, closedPorts: [] })}\n(deny network-outbound (remote ip))`;
    return { command: [means.sandboxExec, '-p', profile, ...command], env: { ...env, TMPDIR: temp } };
  }
  for (const path of replaced) {
    const source = join(own, 'replaced', hash('sha1', path));
    for (const folder of [source, path]) if (!entryAt(folder)) mkdirSync(folder, { recursive: true });
    // A link would put it somewhere else.
    if (existing(path) === path) mounts.push({ kind: 'write', path, source });
  }
  const view = mountOptions(withMachineView(mounts, given, { home, own, temp, caches, cargo: caches }));
  const confinement =
    '--unshare-user --unshare-net --unshare-pid --unshare-ipc --cap-drop ALL --new-session --die-with-parent';
  return {
    command: [means.bwrap, ...confinement.split(' '), ...view, '--', ...command],
    env: { ...env, TMPDIR: '/tmp' },
  };
}
