import type { AgentCreated, ModelStamp, Outcome } from '../../shared/events.ts';
import type { AssistantMessage } from '../../shared/messages.ts';
import { problemOf } from '../../shared/problems.ts';
import type { AgentView } from '../../shared/run-view.ts';
import { Harness, type Supervisor } from '../harness/harness.ts';
import type { Caller } from '../harness/tool.ts';
import { runLoop } from '../loop/loop.ts';
import { finishChecks, lateErrors } from '../lsp/edits.ts';
import { warmServers } from '../lsp/servers.ts';
import type { ModelReply } from '../models/wire.ts';
import { specOf } from '../tools/registry.ts';
import { cacheKeyOf } from './agent-request.ts';
import { isBudgetProblem } from './budget.ts';
import { Compactor } from './compactor.ts';
import { openCalls } from './loose-ends.ts';
import { deliverMail, tell } from './mail.ts';
import { fittedSettings, learnContext } from './small-context.ts';
import type { Stage } from './stage.ts';
import { type Question, Voice } from './voice.ts';

/** One agent doing one piece of work: its loop, joined to the model, the harness and the journal. */
export class Worker {
  readonly agent: AgentCreated;
  readonly maxSteps: number;
  readonly supervisor: Supervisor;
  readonly #stage: Stage;
  readonly #voice: Voice;
  readonly #compactor: Compactor;

  constructor(stage: Stage, agent: AgentCreated, maxSteps: number, supervisor: Supervisor) {
    this.#stage = stage;
    this.agent = agent;
    this.maxSteps = maxSteps;
    this.supervisor = supervisor;
    this.#voice = new Voice(stage, agent, supervisor.signal);
    this.#compactor = new Compactor(stage.journal, supervisor.caller, this.#voice);
  }

  get caller(): Caller {
    return this.supervisor.caller;
  }

  get signal(): AbortSignal {
    return this.supervisor.signal;
  }

  /** Runs the loop to its end. Being stopped and failing are outcomes too. */
  async work(): Promise<Outcome> {
    const { signal, maxSteps } = this;
    const [{ plan }, { definition }] = [this.#stage, this.agent];
    const harness = new Harness(this.supervisor);
    if (this.agent.tools.includes('lsp')) warmServers(this.caller);
    try {
      await learnContext(plan, definition, signal);
      this.caller.settings = fittedSettings(plan, definition);
      const guides = await this.caller.reader?.catchUp();
      if (guides) this.tell(guides);
      return await runLoop({
        maxSteps,
        signal,
        autoRethink: this.agent.definition.autoRethink,
        unfinished: this.#unfinished(),
        callModel: (options) => this.#callModel(options?.wordsOnly || undefined),
        callTool: (call) => harness.callTool(call),
        tell: (text) => this.tell(text),
        awaitMail: () => finishChecks(this.caller, signal),
        deliverMail: () => this.deliverMail(),
      });
    } catch (error) {
      if (signal.aborted) return { status: 'stopped', text: this.#keepDraft() };
      const problem = problemOf(error);
      return { status: isBudgetProblem(problem) ? 'limit' : 'failed', text: '', problem };
    }
  }

  /** One request outside its history, at its cost. */
  consult(question: Question): Promise<string> {
    return this.#voice.consult(question);
  }

  /** Returns the id by which its requests can be rebuilt after the tools' wording or the endpoint has changed. */
  saveSetup(): string | undefined {
    const { run, plan } = this.#stage;
    const setup = plan.settings.models.main
      ? plan.models.setupFor(this.#voice.ownModel, this.supervisor.tools.map(specOf))
      : undefined;
    return setup && run.services.store.saveSetup(setup);
  }

  tell(text: string): void {
    tell(this.#stage.journal, this.agent.agentId, text);
  }

  get hasMail(): boolean {
    return this.#view.queued.length > 0;
  }

  deliverMail(): boolean {
    const late = lateErrors(this.caller);
    if (late) this.tell(late);
    return deliverMail(this.#stage.journal, this.agent.agentId) || late !== undefined;
  }

  get #view(): AgentView {
    return this.#stage.journal.viewOf(this.agent.agentId);
  }

  get #stamp(): ModelStamp {
    return this.#voice.stamp ?? { model: this.#voice.ownModel };
  }

  /** Only after a crash does work begin with a reply that nothing has followed, or whose calls are open. */
  #unfinished(): ModelReply | undefined {
    const { messages } = this.#stage.journal.historyOf(this.agent.agentId);
    const calls = openCalls(this.#view).map(({ call }) => call);
    const reply = messages.findLast((message) => message.role === 'assistant');
    return reply && (calls.length > 0 || reply === messages.at(-1))
      ? { message: { ...reply, calls }, cutOff: false }
      : undefined;
  }

  async #callModel(wordsOnly?: true): Promise<ModelReply> {
    const { run, journal } = this.#stage;
    const { agentId, system } = this.agent;
    const tools = this.supervisor.tools.map(specOf);
    const cacheKey = cacheKeyOf(run.id, [...journal.agents.keys()].indexOf(agentId));
    const reply = await this.#compactor.around(() =>
      this.#voice
        .step({ system, tools, wordsOnly, cacheKey, messages: journal.historyOf(agentId).messages }, (part, text) =>
          journal.show({ type: 'model.delta', agentId, part, text }),
        )
        .catch((error: unknown) => {
          const problem = problemOf(error);
          if (!this.signal.aborted && !isBudgetProblem(problem))
            journal.record({ type: 'model.failed', agentId, ...this.#stamp, problem, wordsOnly });
          throw error;
        }),
    );
    // Not every server honours the request for words only.
    const ignored = wordsOnly && reply.message.calls.length > 0;
    const message = ignored ? { ...reply.message, calls: [], replay: undefined } : reply.message;
    journal.record({
      type: 'model.replied',
      agentId,
      message,
      ...this.#stamp,
      usage: reply.usage,
      cost: reply.cost,
      wordsOnly,
    });
    return { ...reply, message };
  }

  /** What the user saw streaming in when they stopped it stays in the transcript. */
  #keepDraft(): string {
    const { id: agentId, draft } = this.#view;
    const message: AssistantMessage = { role: 'assistant', text: draft.text, calls: [] };
    if (draft.text.trim()) this.#stage.journal.record({ type: 'model.replied', agentId, message, ...this.#stamp });
    return draft.text;
  }
}
