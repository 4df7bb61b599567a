import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { distPath } from '../../agents/paths.ts';

/** The built CLI in the workspace. `onTerminal` gives it a pseudo-terminal, through util-linux's `script`. `within` starts it. */
export function launch({ env, workspace }, args, { onTerminal, input, within = [], ...moreEnv } = {}) {
  const command = [...within, process.execPath, distPath('cli.js'), ...args];
  const [program, ...rest] = onTerminal
    ? ['script', '-qefc', `exec ${command.map((word) => `'${word}'`).join(' ')}`, '/dev/null']
    : command;
  const child = spawn(program, rest, { cwd: workspace, env: { ...env, ...moreEnv } });
  onTestFinished(() => void child.kill('SIGKILL'));
  if (!onTerminal) child.stdin.end(input);
  const cli = { child, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (cli[name] += text));
  cli.shows = (text) => vi.waitUntil(() => stripVTControlCharacters(cli.stdout).includes(text), 20_000);
  cli.ended = once(child, 'close').then(([code]) => ({ code, stdout: cli.stdout, stderr: cli.stderr }));
  return cli;
}
export const cadre = (...how) => launch(...how).ended;
export const eventsIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
