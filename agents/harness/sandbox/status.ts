import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Problem } from '../../../shared/problems.ts';
import type { Settings } from '../../../shared/settings.ts';

// A failure is forgotten soon, so that the remedy takes effect without a restart.
const RETRY_MS = 10_000;
const PROBE_MS = 20_000;

export type Programs = Record<'bwrap' | 'nsenter' | 'socat' | 'bash', string>;

export type SeatbeltProgram = Record<'sandboxExec', string>;

/** What it takes to confine commands on this system. */
export type Means = Programs | SeatbeltProgram;

const SYSTEM_FOLDER = /^\/(usr|s?bin|nix|run\/current-system)(\/|$)/;

/** A cell's namespaces. It sees all the files, so that each shell in it can be given a view of its own. */
export const CELL_OPTIONS =
  '--unshare-user --unshare-net --unshare-pid --unshare-ipc --as-pid-1 --dev-bind / / --proc /proc --chdir /'.split(
    ' ',
  );

const probes = new Map<string, Promise<Means | Problem>>();

/** The means of confining commands, or why there are none. */
export async function findSandbox(env: NodeJS.ProcessEnv, settings: Settings): Promise<Means | Problem> {
  if (!settings.sandbox.enabled) return { code: 'sandboxOff' };
  if (process.platform !== 'linux' && process.platform !== 'darwin') return { code: 'sandboxUnsupported' };
  const path = env['PATH'] ?? '';
  const known = probes.get(path);
  if (known) return known;
  const probing = probe(path);
  probes.set(path, probing);
  if ('code' in (await probing)) setTimeout(() => probes.delete(path), RETRY_MS).unref();
  return probing;
}

/** Why commands cannot be confined on this machine; nothing when they can. */
export async function sandboxProblem(env: NodeJS.ProcessEnv, settings: Settings): Promise<Problem | undefined> {
  const found = await findSandbox(env, settings);
  return 'code' in found ? found : undefined;
}

async function probe(path: string): Promise<Means | Problem> {
  // The system's folders come first, since PATH may lead into a workspace, where a command could plant a program.
  const folders = path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .toSorted((a, b) => Number(SYSTEM_FOLDER.test(b)) - Number(SYSTEM_FOLDER.test(a)));
  const find = (name: string): string => folders.map((folder) => join(folder, name)).find(isProgram) ?? '';

  if (process.platform === 'darwin') {
    const sandboxExec = find('sandbox-exec');
    if (!sandboxExec) return { code: 'sandboxUnsupported' };
    // With a real profile, so that one which this macOS rejects means no sandbox rather than no commands.
    const { seatbeltProfile } = await import('./macos/profile.ts');
    const profile = seatbeltProfile([], { sockets: '/private/tmp', closedPorts: [1] });
    return (await trouble(sandboxExec, ['-p', profile, '/bin/bash', '-c', ''])) ?? { sandboxExec };
  }

  const programs = { bwrap: find('bwrap'), nsenter: find('nsenter'), socat: find('socat'), bash: find('bash') };
  const missing = Object.entries(programs).flatMap(([name, found]) => (found ? [] : [name]));
  if (missing.length > 0) return { code: 'sandboxMissing', params: { programs: missing.join(', ') } };
  return (await trouble(programs.bwrap, [...CELL_OPTIONS, programs.bash, '--norc', '-c', ''])) ?? programs;
}

const trouble = (program: string, args: string[]): Promise<Problem | undefined> =>
  new Promise((resolve) => {
    execFile(program, args, { env: {}, timeout: PROBE_MS }, (error, _, complaint) =>
      resolve(error ? startProblem(complaint || error.message) : undefined),
    );
  });

function isProgram(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}

/** For what bubblewrap or its companions said as they failed. */
export function startProblem(complaint: string): Problem {
  const detail = complaint.trim().split('\n').at(-1)?.slice(0, 300) ?? '';
  return {
    code: /namespace|uid map|RTM_NEWADDR/i.test(detail) ? 'sandboxDenied' : 'sandboxFailed',
    params: { detail },
  };
}
