import { ProblemError } from '../../../shared/problems.ts';
import type { TeamChoice } from '../../../shared/teams/api.ts';
import { spendOfTeam } from '../../../shared/teams/spend.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import type { Crew } from '../../orchestrator/crew.ts';
import { agentsIn } from '../../orchestrator/delegates.ts';
import { workspaceAt } from '../../orchestrator/plan.ts';
import type { Stage } from '../../orchestrator/stage.ts';
import type { Surroundings } from '../check-team.ts';
import { Library } from '../files/library.ts';
import { loadTeam, type ReadyTeam } from '../load.ts';
import { teamWords, type Words } from '../words.ts';
import { isWithinTeam } from './nesting.ts';
import { beginTeam } from './opening.ts';
import { failedOnItsMerits, isSettled, nextMove, sendBackOf, statusOf } from './schedule.ts';
import { performStep } from './step.ts';

/** Runs the teams of one turn. All that it knows of them is in the run's record. */
export class Conductor {
  readonly words: Words;
  readonly #stage: Stage;
  readonly #crew: Crew;
  #changed = Promise.withResolvers<void>();

  static async open(stage: Stage, crew: Crew): Promise<Conductor> {
    return new Conductor(stage, crew, await teamWords(stage.plan.settings, stage.run.services.env));
  }

  private constructor(stage: Stage, crew: Crew, words: Words) {
    this.#stage = stage;
    this.#crew = crew;
    this.words = words;
  }

  /** Read anew each time, since a team may have been saved during the turn. */
  get surroundings(): Surroundings {
    const { services, workspace } = this.#stage.run;
    return {
      agents: agentsIn(this.#stage),
      library: new Library(services.home, workspace),
      workspace: workspaceAt(services, workspace),
    };
  }

  viewOf(teamId: string): TeamView {
    const view = this.#stage.journal.view.teams[teamId];
    if (!view) throw new ProblemError('teamGone');
    return view;
  }

  load(choice: TeamChoice): Promise<ReadyTeam> {
    return loadTeam(choice, this.surroundings, async () => this.words);
  }

  begin(ready: ReadyTeam, input: string, place: Pick<TeamView, 'agentId' | 'callId' | 'within'>): string {
    const { name } = ready.team;
    if (isWithinTeam(this.#stage.journal.view, place, name)) throw new ProblemError('teamStartsItself', { name });
    return beginTeam(this.#stage.journal, ready, input, place);
  }

  pause(teamId: string, paused: boolean): void {
    if (this.viewOf(teamId).status !== (paused ? 'running' : 'paused')) return;
    this.#stage.journal.record({ type: paused ? 'team.paused' : 'team.resumed', teamId });
    this.#wake();
  }

  /** Does the steps that have not passed, until none can start. */
  async play(teamId: string, signal: AbortSignal): Promise<TeamView> {
    const { journal, run } = this.#stage;
    const mayGoOn = this.#reopen(teamId);
    const atWork = new Map<string, Promise<void>>();
    const wake = (): void => this.#wake();
    signal.addEventListener('abort', wake);
    try {
      while (!signal.aborted) {
        const changed = this.#changed.promise;
        const isPaused = this.#isPaused(teamId) && statusOf(this.viewOf(teamId)) !== 'passed';
        const move = isPaused
          ? { start: [] }
          : nextMove(this.viewOf(teamId), (id) => atWork.has(id), mayGoOn, run.workspace);
        if ('reset' in move) {
          journal.record({ type: 'step.reset', teamId, stepIds: move.reset, sendBacks: move.sendBacks });
          continue;
        }
        for (const step of move.start) {
          mayGoOn.delete(step.id);
          const work = {
            stage: this.#stage,
            crew: this.#crew,
            conductor: this,
            words: this.words,
            teamId,
            step,
            signal,
          };
          // It rejects only when the store has failed, which has stopped the turn.
          atWork.set(
            step.id,
            performStep(work)
              .catch(() => {})
              .then(() => (atWork.delete(step.id), wake())),
          );
        }
        if (atWork.size === 0 && !isPaused) break;
        await changed;
      }
    } finally {
      signal.removeEventListener('abort', wake);
      await Promise.all(atWork.values());
    }
    return this.#end(teamId, signal.aborted);
  }

  /** Readies a team that has been under way before. Returns the steps that go on from where they were. */
  #reopen(teamId: string): Set<string> {
    const { journal, run } = this.#stage;
    const view = this.viewOf(teamId);
    const { team, steps, status } = view;
    if (status !== 'running') journal.record({ type: 'team.resumed', teamId });
    const again = team.steps.filter((step) => {
      const { status: own, agentIds = [] } = steps[step.id] ?? {};
      // A server ends with Cadre, and what follows it needs it up.
      if (step.serve && own === 'passed')
        return !run.shells.processes.some(({ agentId }) => agentIds.includes(agentId));
      // After a stop or a crash, a failure that has yet to go back goes back first.
      if (own !== 'failed' || isSettled(view, step) || sendBackOf(view, step, run.workspace).length > 0) return false;
      return status === 'failed' || status === 'stopped' || !failedOnItsMerits(view, step);
    });
    if (again.length > 0) journal.record({ type: 'step.reset', teamId, stepIds: again.map(({ id }) => id) });
    return new Set(team.steps.filter(({ id }) => steps[id]?.status === 'stopped').map(({ id }) => id));
  }

  #end(teamId: string, wasStopped: boolean): TeamView {
    const { journal } = this.#stage;
    const view = this.viewOf(teamId);
    const reached = statusOf(view);
    const status = wasStopped && reached === 'failed' ? 'stopped' : reached;
    const { cost, unpriced } = spendOfTeam(journal.view, view);
    const ms = Date.now() - view.startedAt;
    journal.record({ type: 'team.ended', teamId, status, name: view.team.name, ms, cost: unpriced ? undefined : cost });
    return this.viewOf(teamId);
  }

  #isPaused(teamId: string): boolean {
    const { status, within } = this.viewOf(teamId);
    return status === 'paused' || (within !== undefined && this.#isPaused(within.teamId));
  }

  #wake(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
