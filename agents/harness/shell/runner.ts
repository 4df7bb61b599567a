import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import { ProblemError } from '../../../shared/problems.ts';

// Starting a process from one as large as Cadre takes milliseconds; a small shell forks in a fraction of one.
// - Each command gets a subshell and a process group of its own, so nothing carries over to the next.
// - The first `cat` notices the end of input even while a command runs. That is how Cadre stops a runner, and it
//   also happens when Cadre is killed, so no command outlives it.
// - The second makes the output a true pipe, which `> /dev/stderr` needs.
// - What a command leaves behind gets a moment to end by itself before it counts as a background process.
const SCRIPT = String.raw`
cadre_mark=$1; set --
exec < <(cat; kill $$) > >(exec cat)
set -m
trap 'kill -- -$cadre_job; for _ in {1..20}; do kill -0 -- -$cadre_job || exit; sleep 0.05; done; kill -9 -- -$cadre_job; exit' TERM PIPE
while IFS= read -r -d '' cadre_folder && IFS= read -r -d '' cadre_command; do
  (set +m; cd -- "$cadre_folder" && eval "$cadre_command") </dev/null 2>&1 &
  cadre_job=$!
  printf '\0%s started %d\n' "$cadre_mark" $cadre_job
  wait $cadre_job
  cadre_code=$?
  if kill -0 -- -$cadre_job && sleep 0.1 && kill -0 -- -$cadre_job; then
    printf '\0%s lingering %d\n' "$cadre_mark" $cadre_code
    while kill -0 -- -$cadre_job; do sleep 0.5 & wait $!; done
    exit
  fi
  cadre_job=
  printf '\0%s finished %d\n' "$cadre_mark" $cadre_code
done`;

export interface Job {
  onStart(processGroup: number): void;
  onOutput(text: string): void;
  /** `lingering` means that it left a process running, whose output still comes until `onGone`. */
  onExit(code: number, lingering: boolean): void;
  /** The runner has ended, with all that it ran. */
  onGone(error?: Error): void;
}

/** A resident bash that runs one command at a time. */
export class Runner {
  readonly gone: Promise<void>;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  // It begins with a NUL, which ordinary text never ends with, so output is seldom held back as a possible mark.
  readonly #mark = `\0${randomBytes(8).toString('hex')}`;
  #job?: Job;
  #unread = '';

  constructor(env: NodeJS.ProcessEnv) {
    this.#child = spawn(bashProgram(env), ['--noprofile', '--norc', '-c', SCRIPT, 'bash', this.#mark.slice(1)], {
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      // Away from Cadre's terminal, so that a command can neither prompt on it nor get its Ctrl+C.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#child.stdout.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    // A write to a runner that has died fails, and its exit reports that.
    this.#child.stdin.on('error', () => {});
    this.gone = new Promise<Error | undefined>((resolve) => {
      this.#child.on('error', () => resolve(new ProblemError('noShell')));
      // Not 'close': a daemon that escaped its group could hold the output open for ever.
      this.#child.on('exit', () => resolve(undefined));
    }).then((error) => {
      this.#child.stdin.destroy();
      this.#child.stdout.destroy();
      this.#job?.onGone(error);
    });
  }

  run(command: string, cwd: string, job: Job): void {
    this.#job = job;
    this.#child.stdin.write(`${cwd}\0${command}\0`);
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
      if (at > 0) this.#job?.onOutput(this.#unread.slice(0, at));
      this.#unread = this.#unread.slice(at);
      const end = this.#unread.indexOf('\n');
      if (end < 0) return;
      const [, word, number] = this.#unread.slice(0, end).split(' ');
      this.#unread = this.#unread.slice(end + 1);
      const job = this.#job;
      if (word === 'finished') this.#job = undefined;
      if (word === 'started') job?.onStart(Number(number));
      else job?.onExit(Number(number), word === 'lingering');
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
