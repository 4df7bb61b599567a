import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentCreated, Outcome } from '../../shared/events.ts';
import type { AssistantMessage, ImageRef } from '../../shared/messages.ts';
import { problemOf } from '../../shared/problems.ts';
import type { TurnCheckpoints } from '../checkpoints/turn-checkpoints.ts';
import { realPath } from '../files/real-path.ts';
import { Harness, type Supervisor } from '../harness/harness.ts';
import type { Caller } from '../harness/tool.ts';
import { runLoop } from '../loop/loop.ts';
import { modelFor } from '../models/endpoint.ts';
import type { ModelReply } from '../models/wire.ts';
import { specOf, TOOLS } from '../tools/registry.ts';
import type { Journal } from './journal.ts';
import type { Plan } from './plan.ts';
import type { Run } from './run.ts';

export interface Stage {
  run: Run;
  journal: Journal;
  plan: Plan;
  checkpoints: TurnCheckpoints;
}

export function placesOf(
  run: Run,
  { agentId, definition, copy }: Pick<AgentCreated, 'agentId' | 'definition' | 'copy'>,
): { workspace: string; cwd: string; scratch: string } {
  const workspace = copy ?? run.workspace;
  return { workspace, cwd: realPath(workspace, definition.workingDir ?? '.'), scratch: join(run.scratch, agentId) };
}

/** One agent doing one piece of work: its loop, joined to the model, the harness and the journal. */
export class Worker {
  readonly agent: AgentCreated;
  readonly maxSteps: number;
  readonly signal: AbortSignal;
  readonly caller: Caller;
  readonly #stage: Stage;

  constructor(stage: Stage, agent: AgentCreated, maxSteps: number, signal: AbortSignal) {
    this.#stage = stage;
    this.agent = agent;
    this.maxSteps = maxSteps;
    this.signal = signal;
    this.caller = callerFor(stage, agent);
  }

  /** Runs the loop to its end. Being stopped and failing are outcomes too. */
  async work(delegate: Supervisor['delegate']): Promise<Outcome> {
    const { run, journal, plan } = this.#stage;
    const { caller, signal, maxSteps } = this;
    const { agentId, definition, tools } = this.agent;
    const { autonomy, allowedHosts } = plan.settings;
    const harness = new Harness({
      caller,
      signal,
      delegate,
      tools: tools.map((name) => TOOLS[name]),
      changing: (paths, work) => this.#stage.checkpoints.around({ agentId, paths, signal }, work),
      situation: {
        autonomy,
        allowedHosts,
        agent: definition,
        cwd: caller.cwd,
        workspace: caller.workspace,
        home: run.services.home,
        scratch: run.scratch,
      },
      ask: (callId, request, withdrawn) => run.requests.ask(journal, { agentId, callId }, request, withdrawn),
    });
    try {
      return await runLoop({
        maxSteps,
        signal,
        callModel: (options) => this.#callModel(options?.wordsOnly),
        callTool: (call) => harness.callTool(call),
        tell: (text) => this.tell(text),
        deliverMail: () => this.deliverMail(),
      });
    } catch (error) {
      if (!signal.aborted) return { status: 'failed', text: '', problem: problemOf(error) };
      return { status: 'stopped', text: this.#keepDraft() };
    }
  }

  tell(text: string): void {
    const { agentId } = this.agent;
    this.#stage.journal.record({ type: 'message.added', agentId, sender: 'cadre', message: { role: 'user', text } });
  }

  deliverMail(): boolean {
    const { journal } = this.#stage;
    const { agentId } = this.agent;
    const queued = journal.view.agents[agentId]?.queued ?? [];
    for (const mail of queued) journal.record({ type: 'message.added', agentId, sender: 'user', ...mail });
    return queued.length > 0;
  }

  get #model(): string {
    return modelFor(this.#stage.plan.settings, this.agent.definition.model);
  }

  async #callModel(wordsOnly = false): Promise<ModelReply> {
    const { run, journal, plan } = this.#stage;
    const { agentId, system, tools } = this.agent;
    const model = this.#model;
    const imageUrl = ({ id, mediaType }: ImageRef): string =>
      `data:${mediaType};base64,${Buffer.from(run.services.store.readImage(id)?.bytes ?? []).toString('base64')}`;
    const reply = await plan.provider.call(
      {
        model,
        system,
        wordsOnly,
        imageUrl,
        tools: tools.map((name) => specOf(TOOLS[name])),
        messages: journal.histories.of(agentId),
        cacheKey: `${run.id}-${[...journal.agents.keys()].indexOf(agentId)}`,
      },
      {
        signal: this.signal,
        delta: (part, text) => journal.show({ type: 'model.delta', agentId, part, text }),
        retrying: (attempt, waitMs, problem) =>
          journal.record({ type: 'model.retrying', agentId, attempt, waitMs, problem }),
      },
    );
    // Not every server honours the request for words only.
    const ignored = wordsOnly && reply.message.calls.length > 0;
    const message = ignored ? { ...reply.message, calls: [], replay: undefined } : reply.message;
    journal.record({ type: 'model.replied', agentId, message, model, usage: reply.usage, cost: reply.cost });
    return { ...reply, message };
  }

  /** What the user saw streaming in when they stopped it stays in the transcript. */
  #keepDraft(): string {
    const { journal } = this.#stage;
    const { agentId } = this.agent;
    const text = journal.view.agents[agentId]?.draft.text ?? '';
    const message: AssistantMessage = { role: 'assistant', text, calls: [] };
    if (text.trim()) journal.record({ type: 'model.replied', agentId, message, model: this.#model });
    return text;
  }
}

function callerFor({ run, journal, plan }: Stage, agent: AgentCreated): Caller {
  const { agentId, parentId, definition } = agent;
  const { store, secrets, resources } = run.services;
  const { workspace, cwd, scratch } = placesOf(run, agent);
  return {
    agentId,
    parentId,
    definition,
    cwd,
    settings: plan.settings,
    env: plan.env,
    workspace,
    shells: run.shells,
    isAllowed: (access) => access.kind === 'host' && plan.settings.allowedHosts.includes(access.host),
    resources: { run: run.resources, app: resources },
    scratch() {
      mkdirSync(scratch, { recursive: true });
      return scratch;
    },
    saveImage: (picture) => store.saveImage(run.id, picture),
    secrets,
    record: (event) => journal.record(event),
    show: (event) => journal.show(event),
  };
}
