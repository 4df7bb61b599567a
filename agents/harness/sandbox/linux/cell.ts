import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { ProblemError } from '../../../../shared/problems.ts';
import { CELL_OPTIONS, type Programs, startProblem } from '../status.ts';

// The cell's first process: when it ends, the kernel ends all the others. An empty record closes it in good order.
// The end of its input means that Cadre was killed, and then it removes the placeholders that it was told of.
const KEEPER = `echo ready
while IFS= read -r -d '' path; do [[ $path ]] || exit 0; paths+=("$path"); done
kill -9 -1; command -p rmdir -- "\${paths[@]}"`;

// A relay ends with its input. A signal to `nsenter` would orphan it, and where nothing reaps orphans, as in many
// containers, the cell could then never close.
const RELAY = '(read -r; kill $$) <&0 &>/dev/null & exec "$@"';

/** Joins two addresses in socat's notation, one of them on the cell's network. */
export interface Relay {
  ready: Promise<unknown>;
  ended: Promise<unknown>;
  stop(): void;
}

/** Resolves to the first match in what `stream` says, or rejects with the complaint of a process that ends first. */
function awaitWords(child: ChildProcessWithoutNullStreams, stream: Readable, words: RegExp): Promise<string[]> {
  return new Promise((resolve, reject) => {
    let said = '';
    let complaint = '';
    const fail = (reason: string): void => {
      const { code, params } = startProblem(reason);
      reject(new ProblemError(code, params));
    };
    child.stderr.on('data', (chunk) => (complaint = `${complaint}${chunk}`.slice(-2000)));
    child.on('error', (error) => fail(error.message));
    child.on('close', () => fail(/.* E .*/.exec(complaint)?.[0] ?? complaint));
    stream.on('data', function hear(chunk) {
      const match = words.exec((said += chunk));
      if (!match) return;
      stream.off('data', hear).resume();
      resolve(match);
    });
  });
}

const endOf = (child: ChildProcessWithoutNullStreams): Promise<unknown> =>
  new Promise((resolve) => child.on('exit', resolve).on('error', resolve));

/** The network, process and IPC namespaces that a run's commands share. */
export class Cell implements AsyncDisposable {
  readonly ended: Promise<unknown>;
  /** The cell's own `/proc`, as Cadre can read it. */
  readonly proc: string;
  readonly #keeper: ChildProcessWithoutNullStreams;
  readonly #programs: Programs;
  readonly #entry: string[];
  readonly #placeholders = new Set<string>();

  static async open(programs: Programs): Promise<Cell> {
    const args = ['--info-fd', '3', ...CELL_OPTIONS, programs.bash, '--norc', '-c', 'eval "$KEEPER"'];
    const stdio = Array.from({ length: 4 }, () => 'pipe' as const);
    const keeper = spawn(programs.bwrap, args, { env: { KEEPER }, stdio, detached: true });
    keeper.stdin.on('error', () => {});
    const [[, pid = '']] = await Promise.all([
      awaitWords(keeper, keeper.stdio[3] as Readable, /"child-pid": (\d+)\D/),
      awaitWords(keeper, keeper.stdout, /ready/),
    ]);
    return new Cell(programs, keeper, pid);
  }

  private constructor(programs: Programs, keeper: ChildProcessWithoutNullStreams, pid: string) {
    this.#programs = programs;
    this.#keeper = keeper;
    this.#entry = ['--target', pid, '--preserve-credentials', '--user', '--net', '--pid', '--ipc'];
    this.proc = `/proc/${pid}/root/proc`;
    this.ended = endOf(keeper);
  }

  /**
   * The command line of a confined bash; bubblewrap reads its mounts from the descriptor `mountsFd`. Each gets a user
   * namespace of its own, which keeps it from borrowing another's view of the files through `/proc`.
   */
  shell(mountsFd: number): string[] {
    const { nsenter, bwrap, bash } = this.#programs;
    const confinement = ['--unshare-user', '--cap-drop', 'ALL', '--chdir', '/', '--args', String(mountsFd)];
    return [nsenter, ...this.#entry, '--mount', bwrap, ...confinement, bash];
  }

  /** A Unix socket is named relative to `folder`. */
  relay(listen: string, connect: string, folder: string): Relay {
    const { nsenter, bash, socat } = this.#programs;
    // -t: how long an answer may take once the other side has finished sending.
    const relay = [socat, '-d', '-d', '-t', '60', `${listen},fork,backlog=512`, connect];
    const args = [...this.#entry, bash, '--norc', '-c', RELAY, 'relay', ...relay];
    const child = spawn(nsenter, args, { cwd: folder, env: {}, detached: true });
    return {
      ready: awaitWords(child, child.stderr, /listening on/),
      ended: endOf(child),
      stop: () => void child.stdin.destroy(),
    };
  }

  removeAfterCrash(placeholder: string): void {
    if (!this.#placeholders.has(placeholder)) this.#keeper.stdin.write(`${placeholder}\0`);
    this.#placeholders.add(placeholder);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#keeper.stdin.end('\0');
    await this.ended;
  }
}
