import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { AgentCreated, Outcome } from '../../shared/events.ts';
import { mergeCopy, openCopy } from '../checkpoints/copies.ts';
import { builtinAgents, findAgent } from '../definitions/agents.ts';
import { type Assignment, type Report, ToolError } from '../harness/tool.ts';
import { workUntilChecked } from './check.ts';
import { ancestorsOf, requireUsable, createAgent, delegatesIn } from './roster.ts';
import { Seat } from './seat.ts';
import { type Stage, Worker } from './worker.ts';

interface Job {
  agent: AgentCreated;
  maxSteps: number;
  /** Stops the agent when its parent, or the turn, is stopped. */
  above: AbortSignal;
  /** The parent's call that waits for it. */
  callId?: string;
  /** Whether it counts against the limit on subagents at work. */
  needsSeat: boolean;
  /** A command that must pass before it counts as done. */
  check?: string;
  /** Gives the agent its messages, before it waits for a seat. */
  brief(worker: Worker): void;
}

/** The agents at work in one turn: starts them, keeps them within the limits, and stops them. */
export class Crew {
  readonly #stage: Stage;
  readonly #seats: PQueue;
  readonly #atWork = new Map<string, AbortController>();
  #started = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#seats = new PQueue({ concurrency: stage.plan.settings.limits.parallel });
  }

  isAtWork(agentId: string): boolean {
    return this.#atWork.has(agentId);
  }

  stop(agentId: string): void {
    this.#atWork.get(agentId)?.abort();
  }

  async employ(job: Job): Promise<Outcome> {
    const { journal } = this.#stage;
    const { agent, maxSteps, callId } = job;
    const { agentId } = agent;
    const own = new AbortController();
    const signal = AbortSignal.any([own.signal, job.above]);
    // Each call of a reply listens, and a reply may hold any number.
    setMaxListeners(0, signal);
    const worker = new Worker(this.#stage, agent, maxSteps, signal);
    using seat = job.needsSeat ? new Seat(this.#seats, signal) : undefined;
    this.#atWork.set(agentId, own);
    try {
      journal.record({ type: 'agent.assigned', agentId, callId, maxSteps });
      job.brief(worker);
      await seat?.take();
      if (!signal.aborted) journal.record({ type: 'agent.started', agentId });
      const work = (): Promise<Outcome> =>
        worker.work((waitingCall, assignment, stopped) => {
          const delegate = (): Promise<Report> => this.#delegate(worker, waitingCall, assignment, stopped);
          // An escalation carries on its caller's work, in its caller's seat.
          return seat && !assignment.escalation ? seat.vacatedFor(delegate) : delegate();
        });
      const outcome = await (job.check ? workUntilChecked(job.check, work, worker) : work());
      journal.record({ type: 'agent.ended', agentId, ...outcome });
      return outcome;
    } finally {
      this.#atWork.delete(agentId);
    }
  }

  async #delegate(parent: Worker, callId: string, assignment: Assignment, above: AbortSignal): Promise<Report> {
    const { journal } = this.#stage;
    const agent = assignment.escalation ? await this.#builtin(parent, assignment) : this.#subagent(parent, assignment);
    const { agentId } = agent;
    const message = { role: 'user' as const, text: assignment.prompt, images: assignment.images };
    const since = journal.view.lastSeq;
    const copy =
      agent.definition.isolation && agent.copy
        ? { agentId, from: parent.caller.workspace, path: agent.copy }
        : undefined;
    if (copy) await openCopy(this.#stage, copy, above);
    const outcome = await this.employ({
      agent,
      above,
      callId,
      maxSteps: agent.definition.maxTurns ?? parent.maxSteps,
      needsSeat: !assignment.escalation,
      brief: () => journal.record({ type: 'message.added', agentId, sender: 'parent', message }),
    });
    const merge = copy && outcome.status === 'done' ? await mergeCopy(this.#stage, copy) : undefined;
    const family = [...journal.agents.keys()].filter(
      (id) => id === agentId || ancestorsOf(journal, id).includes(agentId),
    );
    const changedFiles = merge?.changed ?? (await this.#stage.checkpoints.changedBy(family, since));
    const conflicts =
      merge?.conflicts
        .map(
          ({ path, note }) => `
Conflict in ${path}: ${note}`,
        )
        .join('') ?? '';
    return { ...outcome, text: outcome.text + conflicts, agentId, changedFiles };
  }

  /** Never a workspace's file of the same name, which could give it more than its caller has. */
  async #builtin({ agent: parent }: Worker, { agent: name = '' }: Assignment): Promise<AgentCreated> {
    const definition = findAgent((await builtinAgents()).agents, name);
    if (!definition) throw new Error(`The built-in agent ${name} is missing.`);
    return createAgent(this.#stage, { ...definition, browser: parent.definition.browser }, parent);
  }

  #subagent({ agent: parent }: Worker, { agent: name = '', continueId }: Assignment): AgentCreated {
    const { plan, run } = this.#stage;
    const { subagentsPerTurn } = plan.settings.limits;
    if (plan.options.subagents === false)
      throw new ToolError('The user has turned subagents off.', 'Do the work yourself.', 'refused');
    if (this.#started >= subagentsPerTurn) {
      throw new ToolError(
        `This turn has used its ${subagentsPerTurn} subagents.`,
        'Do the rest yourself, or report what is left.',
        'refused',
      );
    }
    let agent = continueId === undefined ? undefined : this.#finished(parent, continueId);
    if (!agent) {
      const delegates = delegatesIn(plan);
      const definition = findAgent(delegates, name);
      if (!definition) {
        const advice = `Set agent to one of: ${delegates.map((delegate) => delegate.name).join(', ')}.`;
        throw new ToolError(`There is no agent named "${name}".`, advice, 'invalid');
      }
      requireUsable(definition, run.workspace);
      agent = createAgent(this.#stage, definition, parent);
    }
    this.#started++;
    return agent;
  }

  #finished(parent: AgentCreated, agentId: string): AgentCreated {
    const agent = this.#stage.journal.agents.get(agentId);
    if (agent?.parentId !== parent.agentId) {
      throw new ToolError(
        `You have no subagent with the id ${agentId}.`,
        'Leave id out to start a new one.',
        'invalid',
      );
    }
    if (this.isAtWork(agentId)) throw new ToolError(`${agentId} is still at work.`, 'Wait for its report.', 'invalid');
    return agent;
  }
}
