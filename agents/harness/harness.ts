import type { ToolCall } from '../../shared/messages.ts';
import type { Access, Answer, Request } from '../../shared/requests.ts';
import type { ToolResult } from '../../shared/results.ts';
import { parseArguments } from './arguments.ts';
import { limitText } from './bounded-output.ts';
import { Deadline } from './deadline.ts';
import { STOPPED, toFailure } from './failure.ts';
import { FileLocks } from './file-locks.ts';
import { decide, type Situation } from './policy.ts';
import { isReadOnlyCommand } from './read-only-commands.ts';
import { Schedule } from './schedule.ts';
import { type Assignment, type Caller, type Report, type Tool, type ToolContext, ToolError } from './tool.ts';

/** What the harness needs from the orchestrator, for one agent. */
export interface Supervisor {
  caller: Caller;
  tools: Tool[];
  situation: Situation;
  /** Fires when the agent is stopped. */
  signal: AbortSignal;
  /** Resolves to nothing when there is nobody to ask, or when `signal` fires. */
  ask(callId: string, request: Request, signal: AbortSignal): Promise<Answer | undefined>;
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
    const { caller } = this.#supervisor;
    const outcome = await this.#prepare(call).catch(toFailure);
    const result = { ...outcome, text: limitText(outcome.text, caller) };
    caller.record({ type: 'tool.ended', agentId: caller.agentId, callId: call.id, result });
    return result;
  }

  async #prepare(call: ToolCall): Promise<ToolResult> {
    const { tools, caller, signal } = this.#supervisor;
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool) {
      const advice = tools.length > 0 ? `Use one of: ${tools.map(({ name }) => name).join(', ')}.` : 'Answer in words.';
      throw new ToolError(`You have no tool named ${call.name}.`, advice, 'invalid');
    }
    const input = parseArguments(tool, call);
    return this.#schedule.run(tool.access(input, caller), async () => {
      // Asked again, since an earlier call may have changed where a path leads or which page is open.
      const accesses = tool.access(input, caller);
      for (const access of accesses) await this.#authorize(call.id, access, signal);
      const written = accesses.flatMap((access) => (access.kind === 'write' ? [access.path] : []));
      const execute = (): Promise<ToolResult> =>
        caller.resources.app.get(FileLocks).holding(written, () => this.#execute(tool, input, call.id));
      const changes =
        written.length > 0 ||
        accesses.some((access) => access.kind === 'command' && !isReadOnlyCommand(access.command));
      return changes ? this.#supervisor.changing(written, execute) : execute();
    });
  }

  async #authorize(callId: string, access: Access, signal: AbortSignal): Promise<void> {
    const decision = decide(access, this.#supervisor.situation);
    if (decision.verdict === 'allow') return;
    if (decision.verdict === 'deny') throw new ToolError(decision.cause, decision.advice, 'refused');

    const { reason, canRemember } = decision;
    const answer = await this.#supervisor.ask(callId, { kind: 'approval', access, reason, canRemember }, signal);
    if (signal.aborted) throw STOPPED;
    if (answer?.kind === 'allow') return;
    if (!answer) {
      const cause = "This needs the user's approval, and this run has nobody to ask.";
      throw new ToolError(cause, 'Do without it, or say in your answer what is left and why.', 'refused');
    }
    const words = answer.kind === 'refuse' ? answer.advice : answer.text;
    const advice = words
      ? `Follow what they said: ${words}`
      : 'Do not get the same effect another way. Go on without it, or ask.';
    throw new ToolError('The user refused this call.', advice, 'refused');
  }

  async #execute(tool: Tool, input: unknown, callId: string): Promise<ToolResult> {
    const supervisor = this.#supervisor;
    const { caller } = supervisor;
    if (supervisor.signal.aborted) throw STOPPED;
    caller.record({ type: 'tool.started', agentId: caller.agentId, callId });
    if (supervisor.signal.aborted) throw STOPPED;

    using deadline = new Deadline(tool.seconds?.(input) ?? caller.settings.limits.toolSeconds, supervisor.signal);
    const { signal } = deadline;
    const context: ToolContext = {
      ...caller,
      callId,
      signal,
      authorize: (access) => deadline.excluding(() => this.#authorize(callId, access, signal)),
      ask: (question) => deadline.excluding(() => supervisor.ask(callId, question, signal)),
      delegate: (assignment) => deadline.excluding(() => supervisor.delegate(callId, assignment, signal)),
      untimed: (wait) => deadline.excluding(wait),
    };
    return await deadline.race(Promise.try(() => tool.run(input, context)));
  }
}
