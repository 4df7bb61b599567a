import type { ToolCall } from '../../shared/messages.ts';
import type { Access, Answer, QuestionRequest } from '../../shared/requests.ts';
import type { ToolResult } from '../../shared/results.ts';
import { parseArguments } from './arguments.ts';
import { limitText } from './bounded-output.ts';
import { isReadOnlyCommand } from './commands/read-only.ts';
import { Deadline } from './deadline.ts';
import { STOPPED, toFailure } from './failure.ts';
import { type GateKeeper, pass } from './gate.ts';
import { Locks } from './locks.ts';
import { remarksOn } from './remarks.ts';
import { Schedule } from './schedule.ts';
import { type Assignment, type Report, type Tool, type ToolContext, ToolError } from './tool.ts';

/** What the harness needs from the orchestrator, for one agent. */
export interface Supervisor extends GateKeeper {
  tools: Tool[];
  /** Fires when the agent is stopped. */
  signal: AbortSignal;
  /** Resolves to nothing when there is nobody to ask, or when `signal` fires. */
  ask(callId: string, question: QuestionRequest, signal: AbortSignal): Promise<Answer | undefined>;
  /** Runs a call that may change files: a write to `paths` or, with none, a command. */
  changing<T>(paths: string[], work: () => Promise<T>): Promise<T>;
  delegate(callId: string, assignment: Assignment, signal: AbortSignal): Promise<Report>;
}

/** Every tool call of one agent goes through here: validate, decide, record the intent, run, limit, record. */
export class Harness {
  readonly #supervisor: Supervisor;
  readonly #schedule = new Schedule();

  constructor(supervisor: Supervisor) {
    this.#supervisor = supervisor;
  }

  /** A call that fails still has a result. This rejects only when the result cannot be recorded. */
  async callTool(call: ToolCall): Promise<ToolResult> {
    const { caller, signal } = this.#supervisor;
    const accesses: Access[] = [];
    const outcome = await this.#prepare(call, accesses).catch((error: unknown) =>
      toFailure(signal.aborted && error === signal.reason ? STOPPED : error),
    );
    const remarks =
      accesses.length > 0 && !signal.aborted ? await remarksOn({ accesses, result: outcome }, caller) : [];
    const result = { ...outcome, text: [limitText(outcome.text, caller), ...remarks].join('\n') };
    caller.record({ type: 'tool.ended', agentId: caller.agentId, callId: call.id, result });
    return result;
  }

  /** `touched` gains the call's accesses if it gets as far as running. */
  async #prepare(call: ToolCall, touched: Access[]): Promise<ToolResult> {
    const { tools, caller, signal } = this.#supervisor;
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) {
      const advice = tools.length > 0 ? `Use one of: ${tools.map(({ name }) => name).join(', ')}.` : 'Answer in words.';
      throw new ToolError(`You have no tool named ${call.name}.`, advice, 'invalid');
    }
    const input = parseArguments(tool, call);
    const unknown: Access[] = tool.writesAnywhere?.(input) ? [{ kind: 'write', path: caller.workspace }] : [];
    return this.#schedule.run([...tool.access(input, caller), ...unknown], async () => {
      signal.throwIfAborted();
      caller.reader?.requireUnbarred(tool.name);
      // Asked again, since an earlier call may have changed where a path leads or which page is open.
      const accesses = tool.access(input, caller);
      if ((await pass(this.#supervisor, call.id, accesses, signal)) === 'propose') {
        const text =
          'Proposed to the user, who may apply it later. Nothing was done: go on as far as you can without it.';
        return { text, view: { kind: 'proposal', diff: await tool.preview?.(input, caller) } };
      }
      return this.#inTurn(accesses, () => {
        // While this waited, another agent's command may have put a link in the path's place.
        if (JSON.stringify(tool.access(input, caller)) !== JSON.stringify(accesses)) {
          throw new ToolError('The path led somewhere else by the time the call could run.', 'Make the call again.');
        }
        touched.push(...accesses);
        return this.#execute(tool, input, call.id);
      });
    });
  }

  /** Waits for the checkpoint, and for whoever holds the call's files or lock. */
  #inTurn(accesses: Access[], work: () => Promise<ToolResult>): Promise<ToolResult> {
    const { caller, signal } = this.#supervisor;
    const written = accesses.flatMap((access) => (access.kind === 'write' ? [access.path] : []));
    const named = accesses.flatMap((access) => (access.kind === 'lock' ? [`${caller.workspace}\0${access.name}`] : []));
    const changes =
      written.length > 0 ||
      accesses.some(
        (access) => access.kind === 'mcp' || (access.kind === 'command' && !isReadOnlyCommand(access.command)),
      );
    return caller.resources.app
      .get(Locks)
      .holding([...written, ...named], signal, async () =>
        changes ? this.#supervisor.changing(written, work) : work(),
      );
  }

  async #execute(tool: Tool, input: unknown, callId: string): Promise<ToolResult> {
    const supervisor = this.#supervisor;
    const { caller } = supervisor;
    supervisor.signal.throwIfAborted();
    caller.record({ type: 'tool.started', agentId: caller.agentId, callId });
    supervisor.signal.throwIfAborted();

    using deadline = new Deadline(tool.seconds?.(input) ?? caller.settings.limits.toolSeconds, supervisor.signal);
    const { signal } = deadline;
    const context: ToolContext = {
      ...caller,
      callId,
      signal,
      async authorize(access) {
        const verdict = await deadline.excluding(() => pass(supervisor, callId, [access], signal));
        if (verdict === 'propose')
          throw new ToolError('The user wants actions proposed, not taken.', 'Say what you would do.', 'refused');
      },
      writing: async (paths, work) => {
        const writes = paths.map((path): Access => ({ kind: 'write', path }));
        for (const write of writes) await context.authorize(write);
        return this.#inTurn(writes, work);
      },
      ask: (question) => deadline.excluding(() => supervisor.ask(callId, question, signal)),
      delegate: (assignment) => deadline.excluding(() => supervisor.delegate(callId, assignment, signal)),
      untimed: (wait) => deadline.excluding(wait),
    };
    return await deadline.race(Promise.try(() => tool.run(input, context)));
  }
}
