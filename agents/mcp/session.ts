import {
  type CallToolResult,
  ProtocolError,
  SdkErrorCode,
  SdkError,
  SdkHttpError,
  type Tool,
} from '@modelcontextprotocol/client';
import type { ServerStatus } from '../../shared/mcp.ts';
import { problemOf } from '../../shared/problems.ts';
import { ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Server } from './config.ts';
import { connect, type Link } from './connect.ts';
import { callTool, listTools } from './offers.ts';

const LIST_MS = 30_000;
// How long a server that let a call run out has to show that it still answers.
const PULSE_MS = 3000;

interface Life {
  link: Promise<Link>;
  controller: AbortController;
  /** The requests that it has yet to answer. */
  users: number;
  /** Set while it is in doubt whether the server still answers. */
  pulse?: Promise<unknown>;
}

/** A server that has forgotten the session has not run the call. Not all of them say so as they should, with 404. */
const isForgotten = (error: unknown): boolean =>
  error instanceof SdkHttpError && (error.status === 404 || (error.status === 400 && /session/i.test(error.message)));

/** A server that starts when it is needed, and again after it has ended or stopped answering. */
export class Session {
  readonly server: Server;
  status: Pick<ServerStatus, 'state' | 'problem'> = { state: 'idle' };
  /** As last listed. */
  tools?: Tool[];
  #life?: Life;
  #ending: Promise<unknown> = Promise.resolve();

  constructor(server: Server) {
    this.server = server;
  }

  async list(signal: AbortSignal): Promise<Tool[]> {
    this.tools = await this.#use(signal, ({ client }) => listTools(client, { signal, timeout: LIST_MS }));
    return this.tools;
  }

  call(tool: Tool, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    // The harness keeps the time.
    return this.#use(signal, ({ client }) => callTool(client, tool, args, { signal, timeout: 2 ** 31 - 1 }));
  }

  async stop(): Promise<void> {
    this.#end(this.#life);
    this.status = { state: 'idle' };
    await this.#ending;
  }

  async #use<T>(signal: AbortSignal, work: (link: Link) => Promise<T>, mayRetry = true): Promise<T> {
    if (this.#life?.pulse) await untilAborted(this.#life.pulse, signal);
    signal.throwIfAborted();
    const life = (this.#life ??= this.#begin());
    const link = await untilAborted(life.link, signal);
    life.users++;
    try {
      return await untilAborted(work(link), signal).finally(() => life.users--);
    } catch (error) {
      const hasRunOut = signal.aborted || (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout);
      // While it is at work for another agent, it may only be busy.
      if (hasRunOut && life.users === 0)
        life.pulse = listTools(link.client, { timeout: PULSE_MS, cacheMode: 'bypass' }).catch(() => this.#end(life));
      if (hasRunOut) throw error;
      if (error instanceof ProtocolError) {
        const cause = `${this.server.name} answered: ${error.message.slice(0, 2000)}`;
        throw new ToolError(cause, 'Check the arguments with describe.');
      }
      const failure = link.explain(error);
      this.#end(life, failure);
      if (mayRetry && isForgotten(error)) return this.#use(signal, work, false);
      if (failure.problem.code !== 'mcpFailed') throw failure;
      throw new ToolError(
        `${this.server.name} failed during the call (${failure.problem.params?.['detail']}).`,
        'It starts again at the next call. This one may have taken effect, so check before you repeat it.',
      );
    }
  }

  #begin(): Life {
    const controller = new AbortController();
    // The last may still hold a port or a lock.
    const life = { controller, users: 0, link: this.#ending.then(() => connect(this.server, controller.signal)) };
    this.status = { state: 'starting' };
    life.link.then(
      ({ client, explain }) => {
        if (this.#life === life) this.status = { state: 'running' };
        // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client has no other way.
        client.onclose = () => this.#end(life, explain(new Error('Connection closed')));
      },
      (error: unknown) => this.#end(life, error),
    );
    return life;
  }

  #end(life: Life | undefined, error?: unknown): void {
    if (!life || life !== this.#life) return;
    this.#life = undefined;
    const problem = error === undefined ? undefined : problemOf(error);
    this.status = problem ? { state: problem.code === 'mcpSignIn' ? 'signIn' : 'failed', problem } : { state: 'idle' };
    life.controller.abort();
    this.#ending = life.link.then(({ client }) => client.close()).catch(() => {});
  }
}
