import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { unpacked } from '../paths.ts';

// Dotfiles are part of a project, and a .gitignore counts in a folder that is not a repository too.
const COMMON = ['--no-config', '--hidden', '--no-require-git', '--path-separator=/'];
// Last, so that no earlier glob brings them back.
const NEVER = ['--glob=!.git', '--glob=!node_modules'];

export interface RipgrepResult {
  lines: string[];
  /** Whether it was stopped at `maxCharacters`. */
  cut: boolean;
  /** What ripgrep complained of, when it found nothing and failed. */
  error?: string;
}

interface Options {
  cwd: string;
  /** Relative to `cwd`, or absolute. */
  path?: string;
  maxCharacters: number;
  signal?: AbortSignal;
}

// Each uses every core, so more at once would only take more memory. One spare keeps a slow search from holding up all.
const searches = new PQueue({ concurrency: Math.max(2, Math.floor(availableParallelism() / 2)) + 1 });

export const ripgrep = (args: string[], options: Options): Promise<RipgrepResult> =>
  searches.add(() => search(args, options), { signal: options.signal });

async function search(args: string[], { cwd, path = '.', maxCharacters, signal }: Options): Promise<RipgrepResult> {
  const { rgPath } = await import('@vscode/ripgrep');
  const child = spawn(unpacked(rgPath), [...COMMON, ...args, ...NEVER, '--', path], {
    cwd,
    signal,
    env: { HOME: process.env['HOME'] },
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let output = '';
  let complaint = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (output.length > maxCharacters) child.kill();
    else output += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(0, 1000)));
  await once(child, 'close');

  // What follows the last line break is empty, or a line cut short.
  const lines = output
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => line.replace(/^\.\//, ''));
  const failed = child.exitCode === 2 && lines.length === 0;
  return { lines, cut: child.killed, error: failed ? complaint.trim() : undefined };
}

/** The files that are not ignored, relative to `folder`. */
export function listFiles(folder: string, signal?: AbortSignal): Promise<RipgrepResult> {
  return ripgrep(['--files'], { cwd: folder, maxCharacters: 20_000_000, signal });
}
