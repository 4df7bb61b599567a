import { ROOT_AGENT } from '../../shared/events.ts';
import { type Problem, ProblemError } from '../../shared/problems.ts';
import type { LimitRequest } from '../../shared/requests.ts';
import type { Limits } from '../../shared/settings.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Journal } from './journal.ts';
import { TaskPause } from './pause.ts';
import type { Terms } from './plan.ts';
import type { Run } from './run.ts';

type Measure = LimitRequest['limit'];

export const isBudgetProblem = ({ code }: Problem): boolean => /^(dollars|minutes)(Limit|Budget)$/.test(code);

/**
 * The money and time of one turn, shared by all its agents. At a limit they wait for one answer from the user. A task
 * ends there instead, and its money covers all its cycles.
 */
export class Budget {
  readonly #run: Run;
  readonly #journal: Journal;
  readonly #limits: Limits;
  readonly #isTask: boolean;
  readonly #turn: AbortSignal;
  /** The readings at which the current allowances began. */
  readonly #since: Record<Measure, number>;
  #question?: Promise<void>;
  #halted?: Problem;

  constructor({ run, journal, plan }: { run: Run; journal: Journal; plan: Terms }, turn: AbortSignal) {
    this.#run = run;
    this.#journal = journal;
    this.#limits = plan.settings.limits;
    this.#isTask = plan.options.task !== undefined;
    this.#turn = turn;
    this.#since = { ...this.#readings(), ...(this.#isTask && { dollars: 0 }) };
  }

  /** Passes when a model may be called. */
  async require(signal: AbortSignal): Promise<void> {
    if (this.#isTask) {
      using _wait = this.#run.requests.waits.begin();
      await this.#run.services.resources.get(TaskPause).wait(signal);
    }
    for (;;) {
      if (this.#halted) throw new ProblemError(this.#halted.code, this.#halted.params);
      const now = this.#readings();
      const over = (['dollars', 'minutes'] as const).find(
        (limit) => now[limit] - this.#since[limit] >= this.#limits[limit],
      );
      if (!over) return;
      this.#question ??= this.#ask(over).finally(() => (this.#question = undefined));
      await untilAborted(this.#question, signal);
    }
  }

  /** No agent calls a model again in this turn. */
  halt(problem: Problem): void {
    this.#halted ??= problem;
  }

  async #ask(limit: Measure): Promise<void> {
    const amount = this.#limits[limit];
    if (this.#isTask) return this.halt({ code: `${limit}Budget`, params: { amount } });
    const asker = { journal: this.#journal, agentId: ROOT_AGENT, callId: '' };
    const answer = await this.#run.requests.ask(asker, { kind: 'limit', limit, amount }, this.#turn);
    if (answer?.kind === 'allow') this.#since[limit] = this.#readings()[limit];
    else this.halt({ code: `${limit}Limit`, params: { amount } });
  }

  #readings(): Record<Measure, number> {
    return {
      dollars: this.#journal.view.spend.cost,
      minutes: (performance.now() - this.#run.requests.waits.ms) / 60_000,
    };
  }
}
