import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { StdioConfig } from './entries.ts';

// Its input ends when Cadre does, however that happens. It then ends the server's whole process group.
const KEEPER = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
const GRACE_MS = 300;
const MOST_MESSAGE_BYTES = 50_000_000;

/** Unlike the SDK's, it leaves nothing behind: not what `npx` started, nor a server that ignores its input's end. */
class GroupTransport implements Transport {
  /** With `pid`, this tells the SDK that silence means a server of the older era. */
  readonly stderr = new PassThrough();
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #config: StdioConfig;
  #running?: { child: ChildProcessWithoutNullStreams; exited: Promise<unknown>; release: () => void };

  constructor(config: StdioConfig) {
    this.#config = config;
  }

  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#config;
    const child = spawn(command, args, { env, cwd, detached: true });
    // Rejects with the reason why it did not start.
    if (child.pid === undefined) await once(child, 'spawn');
    const keeper = spawn('/bin/sh', ['-c', KEEPER, String(child.pid)], {
      env: { PATH: `/usr/bin:/bin:${env['PATH']}` },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    keeper.on('error', () => child.kill('SIGKILL')).unref();
    const release = (): void => void keeper.stdin.destroy();
    const exited = new Promise((resolve) => child.once('exit', resolve)).then(release);
    this.#running = { child, exited, release };

    const buffer = new ReadBuffer({ maxBufferSize: MOST_MESSAGE_BYTES });
    child.stdout.on('data', (chunk: Buffer) => this.#receive(buffer, chunk));
    child.stderr.pipe(this.stderr, { end: false });
    child.stdin.on('error', () => {});
    // A process that has left the group may hold the pipes open.
    const closed = new Promise((resolve) => child.once('close', resolve));
    void exited.then(async () => {
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#running?.child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    if (!this.#running) return;
    const { child, exited, release } = this.#running;
    child.stdin.end();
    await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
    release();
    await exited;
  }

  #receive(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      this.stderr.write(`\nIt sent a message of over ${MOST_MESSAGE_BYTES / 1e6} MB.`);
      return void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Servers print other things too.
      }
    }
  }
}

/** On Windows a child ends with its parent anyway, and the SDK knows how to start `npx.cmd`. */
export const stdioTransport = (config: StdioConfig): GroupTransport | StdioClientTransport =>
  process.platform === 'win32' ? new StdioClientTransport({ ...config, stderr: 'pipe' }) : new GroupTransport(config);
