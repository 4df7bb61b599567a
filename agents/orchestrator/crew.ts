import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { AgentCreated, Outcome } from '../../shared/events.ts';
import { problemOf } from '../../shared/problems.ts';
import type { Assignment, Report } from '../harness/tool.ts';
import { readReport } from '../loop/report.ts';
import type { Conductor } from '../teams/run/conductor.ts';
import { judgeByCommand, workUntilChecked } from './check.ts';
import { Delegation } from './delegation.ts';
import { hasLooked } from './handover.ts';
import { Seat } from './seat.ts';
import type { Stage } from './stage.ts';
import { supervisorFor } from './supervisor.ts';
import { Worker } from './worker.ts';

export interface Job {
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

  /** The agent as it is to work, where that takes a wait to know. */
  fit?(signal: AbortSignal): Promise<AgentCreated>;
  /** What it does instead of its plain loop. */
  perform?(worker: Worker): Promise<Outcome>;
  /** Done when its turn has come, just before it starts. */
  prepare?(signal: AbortSignal): Promise<void>;
}

/** The agents at work in one turn: starts them, keeps them within the limits, and stops them. */
export class Crew {
  readonly #stage: Stage;
  readonly #seats: PQueue;
  readonly #delegation: Delegation;
  readonly #atWork = new Map<string, AbortController>();

  #conductor?: Promise<Conductor>;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#seats = new PQueue({ concurrency: stage.plan.settings.limits.parallel });
    this.#delegation = new Delegation(stage, this);
  }

  /** Loaded at first use, since most turns run no team. */
  conductor(): Promise<Conductor> {
    return (this.#conductor ??= import('../teams/run/conductor.ts').then(({ Conductor }) =>
      Conductor.open(this.#stage, this),
    ));
  }

  isAtWork(agentId: string): boolean {
    return this.#atWork.has(agentId);
  }

  stop(agentId: string): void {
    this.#atWork.get(agentId)?.abort();
  }

  async employ(job: Job): Promise<Outcome> {
    const { journal, owners } = this.#stage;
    const { agent, maxSteps, callId } = job;
    const { agentId } = agent;
    const own = new AbortController();
    const signal = AbortSignal.any([own.signal, job.above]);
    // Each call of a reply listens, and a reply may hold any number.
    setMaxListeners(0, signal);
    using seat = job.needsSeat ? new Seat(this.#seats, signal) : undefined;
    const delegate = (waitingCall: string, assignment: Assignment, stopped: AbortSignal): Promise<Report> => {
      const wait = async (): Promise<Report> => {
        // Its subagent may need what it holds, such as the user's desktop.
        await worker.caller.resources.job[Symbol.asyncDispose]();
        return this.#delegation.run(worker, waitingCall, assignment, stopped);
      };
      // An escalation carries on its caller's work, in its caller's seat.
      return seat && !assignment.escalation ? seat.vacatedFor(wait) : wait();
    };
    let worker: Worker;
    this.#atWork.set(agentId, own);
    try {
      journal.record({ type: 'agent.assigned', agentId, callId, maxSteps });
      using _claim = agent.owns ? await owners.claim(agent, signal) : undefined;
      await seat?.take();
      const fitted = job.fit ? await job.fit(signal) : agent;
      worker = new Worker(this.#stage, fitted, maxSteps, supervisorFor(this.#stage, fitted, signal, delegate));
      const outcome = await this.#work(job, worker);
      journal.record({ type: 'agent.ended', agentId, ...outcome, facts: this.#factsIn(agent, outcome) });
      return outcome;
    } finally {
      this.#atWork.delete(agentId);
    }
  }

  async #work(job: Job, worker: Worker): Promise<Outcome> {
    const { signal } = worker;
    await using _resources = worker.caller.resources.job;
    const work = (): Promise<Outcome> => job.perform?.(worker) ?? worker.work();
    try {
      signal.throwIfAborted();
      await job.prepare?.(signal);
      this.#stage.journal.record({ type: 'agent.started', agentId: job.agent.agentId, setup: worker.saveSetup() });
      const { check } = job;
      return await (check ? workUntilChecked(() => judgeByCommand(check, worker), worker, work) : work());
    } catch (error) {
      return signal.aborted
        ? { status: 'stopped', text: '' }
        : { status: 'failed', text: '', problem: problemOf(error) };
    }
  }

  #factsIn({ agentId, parentId }: AgentCreated, { text }: Outcome): string[] | undefined {
    return parentId && hasLooked(this.#stage.journal, agentId) ? readReport(text).facts : undefined;
  }
}
