import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { ProblemError } from '../../../shared/problems.ts';
import { resourcePath } from '../../paths.ts';
import { startProblem } from '../sandbox/status.ts';

const INPUT_FD = 3;
export const MOUNTS_FD = 4;
// A daemon that got away could hold the output open for ever.
const LAST_OUTPUT_MS = 200;

let script: string | undefined;

export interface Launch {
  /** The command line that starts a bash. */
  bash: string[];
  env: NodeJS.ProcessEnv;
  /** Bubblewrap's options, for a shell in a cell. */
  mounts?: string[];
  /** The command line that confines each command, for a shell that is not confined itself. */
  wrapper?: string[];
}

export interface Order {
  command: string;
  cwd: string;
  /** Added to the runner's environment for this command alone. */
  variables: Record<string, string>;
  /** Whether it reads what `write` sends, rather than nothing. */
  interactive: boolean;
}

export interface Watcher {
  /** Both ids are as the command itself sees them. */
  onStart(processGroup: number, shell: number): void;
  onOutput(text: string): void;
  /** `lingering` means that it left a process running, whose output still comes until `onGone`. */
  onExit(code: number, lingering: boolean): void;
  /** The runner has ended, with all that it ran. */
  onGone(error?: Error): void;
}

/** As one word of a bash command, whatever it holds. */
export const quoted = (text: string): string => `'${text.replaceAll('\0', '').replaceAll("'", String.raw`'\''`)}'`;

export const unconfined = (env: NodeJS.ProcessEnv): Launch => ({ bash: [bashProgram(env)], env });

/** A resident bash that runs one command at a time. Its own side is `resources/shell/runner.sh`. */
export class Runner {
  readonly gone: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #input: Writable;
  // It begins with a NUL, which ordinary text never ends with, so output is seldom held back as a possible mark.
  readonly #mark = `\0${randomBytes(8).toString('hex')}`;
  #watcher?: Watcher;
  #unread = '';

  constructor({ bash: [program = '', ...args], env, mounts, wrapper = [] }: Launch) {
    // Git for Windows may have checked it out with other line ends.
    script ??= readFileSync(resourcePath('shell/runner.sh'), 'utf8').replaceAll('\r', '');
    const mark = this.#mark.slice(1);
    // The script and the mounts stay off the command line, where `ps` would show them and `pkill -f` match them.
    const start = ['-c', 'eval "$CADRE_RUNNER"; eval "$cadre_loop"', 'bash', mark, mounts ? 'cell' : '', ...wrapper];
    const child = spawn(program, [...args, '--noprofile', '--norc', ...start], {
      env: { PYTHONUNBUFFERED: '1', ...env, CADRE_RUNNER: script, [`CADRE_SHELL_${mark}`]: '1' },
      stdio: Array.from({ length: (mounts ? MOUNTS_FD : INPUT_FD) + 1 }, () => 'pipe' as const),
      // Away from Cadre's terminal, so that a command can neither prompt on it nor get its Ctrl+C.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#child = child;
    this.#input = child.stdio[INPUT_FD] as Writable;
    // A write to a runner that has died fails, and its exit reports that.
    for (const stream of child.stdio) stream?.on('error', () => {});
    if (mounts) (child.stdio[MOUNTS_FD] as Writable).end(`${mounts.join('\0')}\0`);
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    let complaint = '';
    child.stderr.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(-2000)));

    this.gone = new Promise<Error | undefined>((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      const end = (): void => {
        clearTimeout(timer);
        const problem = /^(bwrap|nsenter): /m.test(complaint) && startProblem(complaint);
        resolve(problem ? new ProblemError(problem.code, problem.params) : undefined);
      };
      child.on('error', () => resolve(new ProblemError('noShell'))).on('close', end);
      child.on('exit', () => {
        child.stdin.destroy();
        timer = setTimeout(end, LAST_OUTPUT_MS);
      });
    }).then((error) => {
      for (const stream of child.stdio) stream?.destroy();
      this.#watcher?.onGone(error);
    });
  }

  get isStopping(): boolean {
    return !this.#child.stdin.writable;
  }

  run({ command, cwd, variables, interactive }: Order, watcher: Watcher): void {
    this.#watcher = watcher;
    const exports = Object.entries(variables)
      .filter(([name]) => /^[a-z_]\w*$/i.test(name))
      .map(([name, value]) => `export ${name}=${quoted(value)}`);
    const setup = [`exec ${interactive ? `<&${INPUT_FD}` : ''} ${INPUT_FD}<&-`, `cd -- ${quoted(cwd)}`, ...exports];
    this.#child.stdin.write(`${setup.join(' && ')}\0${command.replaceAll('\0', '')}\0`);
  }

  write(input: string): void {
    this.#input.write(input);
  }

  /** Ends its command: politely, and after a second by force. */
  stop(): Promise<void> {
    this.#child.stdin.end();
    return this.gone;
  }

  #read(text: string): void {
    this.#unread += text;
    for (;;) {
      const at = this.#markAt();
      if (at > 0) this.#watcher?.onOutput(this.#unread.slice(0, at));
      this.#unread = this.#unread.slice(at);
      const end = this.#unread.indexOf('\n');
      if (end < 0) return;
      const [, word, number, shell] = this.#unread.slice(0, end).split(' ');
      this.#unread = this.#unread.slice(end + 1);
      const watcher = this.#watcher;
      if (word === 'finished') this.#watcher = undefined;
      if (word === 'started') watcher?.onStart(Number(number), Number(shell));
      else watcher?.onExit(Number(number), word === 'lingering');
    }
  }

  /** Where a mark begins, or may begin once more has been read; else the end. */
  #markAt(): number {
    const whole = this.#unread.indexOf(this.#mark);
    if (whole >= 0) return whole;
    const partial = this.#unread.lastIndexOf('\0');
    return partial >= 0 && this.#mark.startsWith(this.#unread.slice(partial)) ? partial : this.#unread.length;
  }
}

/** On Windows the `bash` on PATH is usually WSL's, which sees other paths than Cadre does. */
function bashProgram(env: NodeJS.ProcessEnv): string {
  return process.platform === 'win32' ? `${env['ProgramFiles']}\\Git\\bin\\bash.exe` : 'bash';
}
