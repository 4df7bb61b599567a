import type { Draft, RunSummary, Turn, TurnOptions } from '../../shared/engine-api.ts';
import { type AnyEvent, type LiveBody, type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Answer } from '../../shared/requests.ts';
import { EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import type { Autonomy } from '../../shared/settings.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { LivePages } from '../browser/live-pages.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { withoutTeam } from '../profiles/single-agent.ts';
import type { ReadyTeam } from '../teams/load.ts';
import type { TeamTarget } from '../teams/run/opening.ts';
import { prepareDraft } from './drafts.ts';
import { Journal } from './journal.ts';
import { looseEnds } from './loose-ends.ts';
import type { Plan } from './plan.ts';
import { planNext, prepareMessage, prepareRun, teamFor } from './preparing.ts';
import { openProposal, type ProposalRef } from './proposals.ts';
import { Run, type Services } from './run.ts';
import { ActiveTurn, type Purpose } from './turn.ts';

/** The runs that this process has worked on, and the turns under way in them. */
export class Orchestrator {
  readonly #services: Services;
  readonly #runs = new Map<string, Run>();
  readonly #turns = new Map<string, { turn: ActiveTurn; ended: Promise<Outcome> }>();
  readonly #chores = new Map<string, Promise<void>>();
  #closed = false;

  constructor(services: Services) {
    this.#services = services;
  }

  async start(folder: string, draft: Draft, options: TurnOptions = {}): Promise<Turn> {
    const { workspace, title, kind, plan, purpose } = await prepareRun(this.#services, folder, draft, options);
    return this.#begin(() => this.#services.store.createRun(workspace, title, kind), plan, purpose);
  }

  /** With no `draft`, goes on from where the run was. */
  async send(runId: string, draft: Draft | undefined, options: TurnOptions = {}): Promise<Turn> {
    const workspace = workspaceFolder(this.#services.store.getRun(runId).workspace);
    return this.#next(runId, { draft: draft && (await prepareMessage(draft, workspace, options)) }, options);
  }

  async applyProposal(runId: string, proposal: ProposalRef): Promise<Turn> {
    if (this.#turns.has(runId)) throw new ProblemError('runAtWork');
    openProposal(this.viewOf(runId), proposal);
    return this.#next(runId, { proposal }, {});
  }

  async applyHeld(runId: string): Promise<Turn> {
    if (this.#turns.has(runId)) throw new ProblemError('runAtWork');
    return this.#next(runId, { applyHeld: true }, {});
  }

  async continueTeam(runId: string, oldTeam: TeamTarget, options: TurnOptions = {}): Promise<Turn> {
    const view = this.viewOf(runId).teams[oldTeam.teamId];
    if (!view || view.within || (oldTeam.from !== undefined && !Object.hasOwn(view.steps, oldTeam.from)))
      throw new ProblemError('teamGone');
    return this.#next(runId, { oldTeam }, { ...options, team: { name: view.team.name } });
  }

  pauseTeam(runId: string, teamId: string, paused: boolean): void {
    this.#turns
      .get(runId)
      ?.turn.pauseTeam(teamId, paused)
      .catch(() => {});
  }

  async #next(runId: string, purpose: Purpose, given: TurnOptions): Promise<Turn> {
    let plan: Plan | undefined;
    let newTeam: ReadyTeam | undefined;
    // Each wait gives a turn the chance to start or end, so the state is looked at again after it.
    for (;;) {
      const active = this.#turns.get(runId);
      if (active?.turn.isListening && (given.team || given.task || purpose.applyHeld))
        throw new ProblemError('runAtWork');
      if (active?.turn.isListening && !purpose.proposal) {
        if (purpose.draft) active.turn.queue(ROOT_AGENT, purpose.draft);
        return { runId, ended: active.ended };
      }
      if (active) await active.ended;
      else if (this.#chores.has(runId)) await this.#chores.get(runId);
      else if (plan) return this.#begin(() => runId, plan, { ...purpose, newTeam });
      else {
        plan = await planNext(this.#services, this.run(runId).workspace, this.viewOf(runId), purpose, given);
        newTeam = purpose.draft && (await teamFor(this.#services, this.run(runId).workspace, plan));
      }
    }
  }

  viewOf(runId: string): RunView {
    return foldRun(EMPTY_RUN, withoutUndone(this.#services.store.readEvents(runId)));
  }

  async steer(runId: string, agentId: string, draft: Draft): Promise<void> {
    const prepared = await prepareDraft(draft, this.#services.store.getRun(runId).workspace);
    const active = this.#turns.get(runId);
    if (!active) throw new ProblemError('agentIdle', { agent: agentId });
    active.turn.queue(agentId, prepared);
  }

  stop(runId: string, agentId?: string): void {
    this.#turns.get(runId)?.turn.stop(agentId);
  }

  /** The runs with a turn under way in this process, as they stand. */
  get atWork(): Map<string, RunView> {
    return new Map([...this.#turns].map(([runId, { turn }]) => [runId, turn.journal.view]));
  }

  /** Ends a run's processes and pages, unless it has a turn under way again. */
  async letGo(runId: string): Promise<void> {
    const run = this.#runs.get(runId);
    if (!run || this.#turns.has(runId) || this.#chores.has(runId)) return;
    this.#runs.delete(runId);
    await run[Symbol.asyncDispose]();
  }

  stopProcess(runId: string, processId: number): void {
    this.#runs.get(runId)?.shells.stopProcess(processId);
  }

  async answer(runId: string, requestId: string, answer: Answer): Promise<void> {
    const { requests } = this.run(runId);
    if (this.#turns.has(runId)) return requests.answer(requestId, answer);
    const open = this.viewOf(runId).requests.find((request) => request.requestId === requestId);
    if (!open) return;
    // It was asked before a restart. Resuming makes its call again, which then finds the answer waiting.
    if (open.request.kind === 'limit' && answer.kind !== 'allow') return this.whileIdle(runId, async () => {});
    requests.answerEarly(open, answer);
    await this.send(runId, undefined);
  }

  setAutonomy(runId: string, autonomy: Autonomy): void {
    this.#turns.get(runId)?.turn.setAutonomy(autonomy);
  }

  read(runId: string): { summary: RunSummary; events: AnyEvent[] } {
    const { store } = this.#services;
    const summary = store.getRun(runId);
    const stored = withoutUndone(store.readEvents(runId));
    const isOpen =
      stored.findLast(({ type }) => type === 'turn.started' || type === 'turn.ended')?.type === 'turn.started';
    const lost: LiveBody[] =
      isOpen && summary.status === 'interrupted' ? [{ type: 'turn.lost', status: 'interrupted', text: '' }] : [];
    const live: LiveBody[] = [
      ...(this.#turns.get(runId)?.turn.journal.liveEvents() ?? []),
      { type: 'processes.changed', processes: this.#runs.get(runId)?.shells.processes ?? [] },
      { type: 'pages.held', agentIds: this.#runs.get(runId)?.resources.peek(LivePages)?.held ?? [] },
    ];
    return { summary, events: [...stored, ...[...lost, ...live].map((body) => ({ ...body, runId }))] };
  }

  /** Works on a run that has no turn under way, and keeps one from starting meanwhile. What a crash left open is closed first. */
  async whileIdle<T>(runId: string, work: (run: Run, journal: Journal) => Promise<T>): Promise<T> {
    const { store } = this.#services;
    while (this.#chores.has(runId)) await this.#chores.get(runId);
    if (this.#turns.has(runId)) throw new ProblemError('runAtWork');
    store.claimRun(runId);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#chores.set(runId, promise);
    try {
      const journal = new Journal(runId, this.#services);
      for (const event of looseEnds(journal.view)) journal.record(event);
      return await work(this.run(runId), journal);
    } finally {
      this.#chores.delete(runId);
      resolve();
      store.releaseRun(runId);
    }
  }

  /** Its files are for `records/eraser.ts` to wipe. */
  async delete(runId: string): Promise<void> {
    const run = this.run(runId);
    await this.#release(run);
    this.#services.store.claimRun(runId);
    this.#services.store.deleteRun(runId);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { turn } of this.#turns.values()) turn.suspend();
    await Promise.allSettled([...this.#runs.values()].map((run) => this.#release(run)));
  }

  /** `runIdOf` may create the run, which is then stored with its first message or not at all. */
  #begin(runIdOf: () => string, planned: Plan, wanted: Purpose): Turn {
    if (this.#closed) throw new Error('Cadre is closing.');
    const [plan, purpose] = withoutTeam(planned, wanted);
    const { store } = this.#services;
    const [run, turn] = store.atomically(() => {
      const claimed = this.run(runIdOf());
      store.claimRun(claimed.id);
      const opened = new ActiveTurn(claimed, plan);
      opened.journal.holdNews();
      opened.open(purpose);
      return [claimed, opened] as const;
    });
    const runId = run.id;
    const { promise: ended, resolve } = Promise.withResolvers<Outcome>();
    // Listed before its first event is told, which a listener may answer with a stop.
    this.#turns.set(runId, { turn, ended });
    turn.journal.releaseNews();
    void turn.play(purpose).then((outcome) => {
      run.requests.endTurn();
      this.#turns.delete(runId);
      run.shells.rest();
      try {
        store.releaseRun(runId);
      } catch {
        // The claim lapses with this process.
      }
      resolve(outcome);
    });
    return { runId, ended };
  }

  run(runId: string): Run {
    const run = this.#runs.get(runId) ?? new Run(runId, this.#services.store.getRun(runId).workspace, this.#services);
    this.#runs.set(runId, run);
    return run;
  }

  async #release(run: Run): Promise<void> {
    this.stop(run.id);
    await this.#turns.get(run.id)?.ended;
    await this.#chores.get(run.id);
    this.#runs.delete(run.id);
    await run[Symbol.asyncDispose]();
  }
}
