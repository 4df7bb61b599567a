import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { ProblemError } from '../../shared/problems.ts';
import { isInside } from '../files/real-path.ts';

const PATIENCE_MS = 5 * 60_000;

export interface GitCall {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: Buffer | string;
  signal?: AbortSignal;
  /** For a command whose failure is an answer, such as a merge that conflicts. */
  mayFail?: boolean;
}

/** The first git on the PATH outside `workspace`, where an agent could have put a program of that name. */
export function findGit(env: NodeJS.ProcessEnv, workspace: string): string {
  const name = process.platform === 'win32' ? 'git.exe' : 'git';
  const program = (env['PATH'] ?? env['Path'] ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isInside(workspace, folder))
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path) && !isInside(workspace, realpathSync(path)));
  if (!program) throw new ProblemError('gitMissing');
  return program;
}

export async function runGit(program: string, args: string[], call: GitCall): Promise<{ ok: boolean; out: Buffer }> {
  const { cwd, env, input, signal, mayFail } = call;
  signal?.throwIfAborted();
  const child = spawn(program, args, { cwd, env, windowsHide: true });
  const out: Buffer[] = [];
  let complaint = '';
  child.stdout.on('data', (chunk: Buffer) => out.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => (complaint = `${complaint}${chunk.toString()}`.slice(-400)));
  // A git that ends early closes its input, and its exit code tells why.
  child.stdin.on('error', () => undefined).end(input);

  const stop = (): void => void child.kill();
  const timer = setTimeout(stop, PATIENCE_MS);
  signal?.addEventListener('abort', stop);
  try {
    await once(child, 'close');
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  signal?.throwIfAborted();
  if (child.killed) throw new ProblemError('checkpointSlow', { minutes: PATIENCE_MS / 60_000 });
  const ok = child.exitCode === 0;
  if (!ok && !mayFail) throw new Error(complaint.trim().split('\n').at(-1) || `git ${args[0]} failed`);
  return { ok, out: Buffer.concat(out) };
}
