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
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Server } from './config.ts';
import { connect, type Link } from './connect.ts';
import { type Launch, launchOf } from './launch.ts';
import { callTool, listTools } from './offers.ts';

const LIST_MS = 30_000;
// How long a server that let a call run out has to show that it still answers.
const PULSE_MS = 3000;

type User = Pick<ToolContext, 'signal' | 'authorize'>;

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
  status: Pick<ServerStatus, 'state' | 'problem' | 'isConfined'> = { state: 'idle' };
  /** As last listed. */
  tools?: Tool[];
  #life?: Life;
  #ending: Promise<unknown> = Promise.resolve();

  constructor(server: Server) {
    this.server = server;
  }

  async list(user: User): Promise<Tool[]> {
    const { signal } = user;
    this.tools = await this.#use(user, ({ client }) => listTools(client, { signal, timeout: LIST_MS }));
    return this.tools;
  }

  call(tool: Tool, args: Record<string, unknown>, user: User): Promise<CallToolResult> {
    const { signal } = user;
    // The harness keeps the time.
    return this.#use(user, ({ client }) => callTool(client, tool, args, { signal, timeout: 2 ** 31 - 1 }));
  }

  async stop(): Promise<void> {
    this.#end(this.#life);
    this.status = { state: 'idle' };
    await this.#ending;
  }

  /** Sets it going, unless it is. This waits for any approval, but not for the server. */
  async wake({ signal, authorize }: User): Promise<Life> {
    if (this.#life?.pulse) await untilAborted(this.#life.pulse, signal);
    signal.throwIfAborted();
    if (this.#life) return this.#life;
    const launch = launchOf(this.server);
    // A faulty entry fails as a start does.
    const needs = (await launch.catch(() => undefined))?.needs;
    if (needs) await authorize(needs);
    return (this.#life ??= this.#begin(launch));
  }

  async #use<T>(user: User, work: (link: Link) => Promise<T>, mayRetry = true): Promise<T> {
    const { signal } = user;
    const life = await this.wake(user);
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
      if (mayRetry && isForgotten(error)) return this.#use(user, work, false);
      if (failure.problem.code !== 'mcpFailed') throw failure;
      throw new ToolError(
        `${this.server.name} failed during the call (${failure.problem.params?.['detail']}).`,
        'It starts again at the next call. This one may have taken effect, so check before you repeat it.',
      );
    }
  }

  #begin(launch: Promise<Launch>): Life {
    const controller = new AbortController();
    // The last may still hold a port or a lock.
    const link = this.#ending.then(async () => connect(this.server, await launch, controller.signal));
    const life = { controller, users: 0, link };
    this.status = { state: 'starting' };
    link.then(
      ({ client, explain, isConfined }) => {
        if (this.#life === life) this.status = { state: 'running', isConfined };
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
