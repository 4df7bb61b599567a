import { randomUUID } from 'node:crypto';
import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import { TurnCheckpoints } from '../checkpoints/turn-checkpoints.ts';
import { prompt } from '../prompts.ts';
import { Crew } from './crew.ts';
import type { PreparedDraft } from './drafts.ts';
import { Journal } from './journal.ts';
import { looseEnds } from './loose-ends.ts';
import type { Plan } from './plan.ts';
import { createAgent, rootDefinition } from './roster.ts';
import type { Run } from './run.ts';
import type { Stage, Worker } from './worker.ts';

/** A message and all the work that answers it. The run must be claimed for this process while it lasts. */
export class ActiveTurn {
  readonly journal: Journal;
  readonly #stage: Stage;
  readonly #crew: Crew;
  readonly #controller = new AbortController();

  constructor(run: Run, plan: Plan) {
    this.journal = new Journal(run.id, run.services);
    const base = { run, plan, journal: this.journal };
    this.#stage = { ...base, checkpoints: new TurnCheckpoints(base) };
    this.#crew = new Crew(this.#stage);
  }

  /** Whether a message queued now will still be read in this turn. */
  get isListening(): boolean {
    return this.#crew.isAtWork(ROOT_AGENT) && !this.#controller.signal.aborted;
  }

  /** With no `draft`, the root agent goes on from where it was. Never rejects. */
  async play(draft?: PreparedDraft): Promise<Outcome> {
    const { journal } = this;
    try {
      const outcome = await this.#work(draft);
      await this.#stage.checkpoints.end();
      journal.record({ type: 'turn.ended', ...outcome });
      return journal.view.outcome ?? outcome;
    } catch (error) {
      this.#controller.abort();
      const outcome: Outcome = { status: 'failed', text: '', problem: problemOf(error) };
      journal.endUnrecorded(outcome);
      return outcome;
    }
  }

  queue(agentId: string, draft: PreparedDraft): void {
    if (!this.#crew.isAtWork(agentId)) throw new ProblemError('agentIdle', { agent: agentId });
    this.journal.record({
      type: 'message.queued',
      agentId,
      messageId: randomUUID(),
      message: this.#stage.run.toMessage(draft),
    });
  }

  stop(agentId = ROOT_AGENT): void {
    if (agentId === ROOT_AGENT) this.#controller.abort();
    else this.#crew.stop(agentId);
  }

  #work(draft?: PreparedDraft): Promise<Outcome> {
    const { run, journal, plan } = this.#stage;
    const { check, maxSteps } = plan.options;
    for (const event of looseEnds(journal.view)) journal.record(event);
    const agent = journal.agents.get(ROOT_AGENT) ?? createAgent(this.#stage, rootDefinition(plan, run.workspace));
    journal.record({ type: 'turn.started', autonomy: plan.settings.autonomy });

    this.#stage.checkpoints.begin();

    const brief = (worker: Worker): void => {
      // What was typed before a stop comes before what is typed after it.
      worker.deliverMail();
      const last = journal.histories.of(ROOT_AGENT).at(-1);
      if (draft)
        journal.record({ type: 'message.added', agentId: ROOT_AGENT, sender: 'user', message: run.toMessage(draft) });
      else if (last?.role !== 'user') worker.tell(prompt('prompts/resume'));
    };
    return this.#crew.employ({
      agent,
      brief,
      check,
      above: this.#controller.signal,
      needsSeat: false,
      maxSteps: maxSteps ?? agent.definition.maxTurns ?? plan.settings.limits.steps,
    });
  }
}
